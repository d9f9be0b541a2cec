package dev.stackdecoder.cli;

import dev.stackdecoder.agent.internal.Client;
import dev.stackdecoder.agent.internal.SpoolLayout;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;

/** Supplies the service's jars under {@code java -jar}, where no launcher has added them. */
final class ServiceJars {
  private static final String SERVICE_CLASS = "dev/stackdecoder/service/internal/Service.class";

  private ServiceJars() {}

  /**
   * Returns if the jars are on the class path. Otherwise runs the command again with them, and
   * exits.
   */
  static void require(CommandSpec command) throws IOException {
    if (ServiceJars.class.getClassLoader().getResource(SERVICE_CLASS) != null) {
      return;
    }
    Path folder = Client.agentJar().resolveSibling("service");
    List<URL> jars = new ArrayList<>();
    jars.add(ServiceJars.class.getProtectionDomain().getCodeSource().getLocation());
    for (Path jar : SpoolLayout.list(folder)) {
      jars.add(jar.toUri().toURL());
    }
    ClassLoader loader =
        new URLClassLoader(jars.toArray(new URL[0]), ClassLoader.getPlatformClassLoader());
    if (loader.getResource(SERVICE_CLASS) == null) {
      throw new IOException(command.name() + " needs the distribution's jars in " + folder);
    }
    Thread.currentThread().setContextClassLoader(loader);
    Object arguments =
        command.root().commandLine().getParseResult().originalArgs().toArray(new String[0]);
    try {
      loader
          .loadClass(Main.class.getName())
          .getMethod("main", String[].class)
          .invoke(null, arguments);
    } catch (InvocationTargetException e) {
      throw new IllegalStateException(e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the jar has no main method", e);
    }
  }
}
