package dev.stackdecoder.agent.internal;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URISyntaxException;
import java.nio.file.Path;

/**
 * Calls crash-client in a class loader that shares only the JDK with the application. That loader
 * has its own copy of this package, so only the JDK's types may pass between the two.
 */
public final class Client {
  private static final String MAIN_CLASS = "dev.stackdecoder.client.internal.agent.ClientMain";

  private final ClassLoader loader;

  Client() throws IOException {
    loader = new NestedJarLoader(agentJar());
  }

  /** The jar that this class comes from, or the agent's jar beside that one in a distribution. */
  public static Path agentJar() throws IOException {
    try {
      Path own = Path.of(Client.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      return own.getFileName().toString().startsWith("crash-agent-")
          ? own.resolveSibling("stackdecoder-agent.jar")
          : own;
    } catch (URISyntaxException e) {
      throw new IOException(e);
    }
  }

  /** Calls a method of {@code ClientMain}. Whatever goes wrong is an {@link IOException}. */
  void call(String name, Object... arguments) throws IOException {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    try {
      // ServiceLoader and JNA look there.
      thread.setContextClassLoader(loader);
      for (Method method : Class.forName(MAIN_CLASS, true, loader).getMethods()) {
        if (method.getName().equals(name)) {
          method.invoke(null, arguments);
          return;
        }
      }
      throw new NoSuchMethodException(name);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
    } catch (ReflectiveOperationException | LinkageError e) {
      throw new IOException("the agent's jar is damaged: " + e, e);
    } finally {
      thread.setContextClassLoader(before);
    }
  }
}
