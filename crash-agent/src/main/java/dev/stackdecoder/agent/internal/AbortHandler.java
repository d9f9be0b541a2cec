package dev.stackdecoder.agent.internal;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Implements {@code --catch-abort}: SIGABRT goes to HotSpot's error handler, which writes a log.
 * That handler can hang on the allocator's lock, so an alarm then starts the uploader and ends the
 * process.
 */
public final class AbortHandler {
  private static final int FIRST_TO_RESTRICT_JNI = 24;

  private AbortHandler() {}

  static void install(AgentOptions options, Run run, Instrumentation instrumentation)
      throws IOException {
    String arch = System.getProperty("os.arch");
    if (!Processes.ON_LINUX || !List.of("amd64", "aarch64").contains(arch)) {
      throw new IOException("--catch-abort needs Linux on x86-64 or AArch64");
    }
    long pid = Processes.ownPid();
    Charset encoding = Charset.forName(System.getProperty("native.encoding"));
    byte[] library =
        (arch.equals("amd64") ? AbortLibrary.X86_64 : AbortLibrary.AARCH64)
            .linked(
                pid,
                OnError.command(Client.agentJar(), Long.toString(pid), options).getBytes(encoding),
                run.file(Run.ABORT).toAbsolutePath().toString().getBytes(encoding));
    try {
      load(library, run.file("libstackdecoder-abort.so").toFile(), instrumentation);
    } catch (IOException | UnsatisfiedLinkError noexec) {
      String folder = System.getProperty("jna.tmpdir", System.getProperty("java.io.tmpdir"));
      load(
          library,
          new File(folder, "libstackdecoder-abort-" + Run.randomId() + ".so"),
          instrumentation);
    }
  }

  private static void load(byte[] library, File file, Instrumentation instrumentation)
      throws IOException {
    if (!file.createNewFile()) {
      throw new IOException(file + " exists");
    }
    try {
      try (OutputStream out = new FileOutputStream(file)) {
        out.write(library);
      }
      if (Runtime.version().feature() < FIRST_TO_RESTRICT_JNI
          || !loadWithoutWarning(file, instrumentation)) {
        System.load(file.getAbsolutePath());
      }
    } finally {
      Files.delete(file.toPath());
    }
  }

  /**
   * Loads the library without JDK 24's warning about native access. The flag that would silence it
   * stops JDK 8 and 11, so an argument file cannot hold it. java.base is opened to a copy of this
   * class in a loader of its own, which gives the application's code no new rights.
   *
   * @return false if {@code System.load} must decide, as when the JVM denies native access
   */
  private static boolean loadWithoutWarning(File file, Instrumentation instrumentation)
      throws IOException {
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {Client.agentJar().toUri().toURL()}, null)) {
      Set<Module> copy = Set.of(loader.getUnnamedModule());
      Map<String, Set<Module>> opens = Map.of("java.lang", copy, "jdk.internal.module", copy);
      instrumentation.redefineModule(
          Object.class.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
      return (Boolean)
          loader
              .loadClass(AbortHandler.class.getName())
              .getMethod("loadUnlessDenied", String.class)
              .invoke(null, file.getAbsolutePath());
    } catch (ReflectiveOperationException e) {
      return false;
    }
  }

  /** Public only for reflection. Calls what {@code System.load} calls after its check. */
  public static boolean loadUnlessDenied(String path) throws ReflectiveOperationException {
    Object mode =
        Class.forName("jdk.internal.module.ModuleBootstrap")
            .getMethod("illegalNativeAccess")
            .invoke(null);
    if (!List.of("ALLOW", "WARN").contains(mode.toString())) {
      return false;
    }
    Method load = Runtime.class.getDeclaredMethod("load0", Class.class, String.class);
    load.setAccessible(true);
    load.invoke(Runtime.getRuntime(), AbortHandler.class, path);
    return true;
  }
}
