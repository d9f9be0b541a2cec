package dev.stackdecoder.agent.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.TimeUnit;

/**
 * The JVM that turns dead runs into reports and sends the spool, so that none of that work happens
 * in the application. It gets the application's network settings on its standard input, where no
 * other user can read their passwords, and it ends when that input does.
 */
public final class SenderProcess implements AutoCloseable {
  public static final String COMMAND = "send-spool";

  private static final String PREFIX = "stackdecoder: ";
  private static final String TRUST_STORE = "javax.net.ssl.trustStore";
  private static final int MAX_OUTPUT = 32 << 10;

  /** A little more than the sender uses for a usual log. */
  private static final long NEEDED_MEMORY = 96 << 20;

  private static final List<String> NETWORK_SETTINGS =
      List.of(
          "http.",
          "https.",
          "socksProxy",
          "java.net.",
          "javax.net.ssl.",
          "jdk.net.",
          "jdk.tls.",
          "jdk.http.",
          "java.security.properties");

  private final Process process;
  private final ByteArrayOutputStream output = new ByteArrayOutputStream();

  SenderProcess(AgentOptions options, Properties settings) throws IOException {
    if (Cgroup.of(Processes.ownPid()).freeMemory() < NEEDED_MEMORY) {
      throw new IOException("the container has too little free memory for the JVM that sends them");
    }
    // An argument file may have been made in another stage of an image's build.
    Path java =
        Files.isExecutable(options.launcher())
            ? options.launcher()
            : options.withJava(null).launcher();
    List<String> command = new ArrayList<>(List.of(java.toString()));
    command.addAll(OnError.FLAGS);
    command.addAll(List.of("-jar", Client.agentJar().toString(), COMMAND, options.text()));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().keySet().removeAll(OnError.VARIABLES);
    process = builder.start();
    try {
      process.getOutputStream().write((networkSettings(settings) + "\0").getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      // It has ended already, and its output says why.
    }
  }

  /** Whether a system property bears on how the service is reached. */
  public static boolean isNetworkSetting(String name) {
    return NETWORK_SETTINGS.stream().anyMatch(name::startsWith);
  }

  private static String networkSettings(Properties settings) {
    StringBuilder text = new StringBuilder();
    // The sender may run on another JDK, which lacks the certificates that were added to this one.
    for (String name : List.of("cacerts", "jssecacerts")) {
      File store = new File(settings.getProperty("java.home", ""), "lib/security/" + name);
      PlainFiles.addProperty(text, TRUST_STORE, store.isFile() ? store : null);
    }
    for (String name : settings.stringPropertyNames()) {
      PlainFiles.addProperty(
          text, name, isNetworkSetting(name) ? settings.getProperty(name) : null);
    }
    return text.toString();
  }

  boolean hasEnded(long waitMillis) throws IOException, InterruptedException {
    boolean ended = process.waitFor(waitMillis, TimeUnit.MILLISECONDS);
    InputStream in = process.getInputStream();
    byte[] news = in.readNBytes(in.available());
    output.write(news, 0, Math.min(news.length, MAX_OUTPUT - output.size()));
    return ended;
  }

  /** The sender's messages for the user, once it has ended. */
  List<String> notes() {
    List<String> lines = output.toString(UTF_8).lines().toList();
    List<String> notes =
        lines.stream()
            .filter(line -> line.startsWith(PREFIX))
            .map(line -> line.substring(PREFIX.length()))
            .toList();
    return notes.isEmpty() && process.exitValue() != 0
        ? List.of(
            "the JVM that sends reports ended with status "
                + process.exitValue()
                + (lines.isEmpty() ? "" : ": " + lines.get(0)))
        : notes;
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}
