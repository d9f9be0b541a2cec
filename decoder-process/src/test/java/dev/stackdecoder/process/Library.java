package dev.stackdecoder.process;

import com.sun.jna.Function;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import dev.stackdecoder.testing.Command;
import dev.stackdecoder.testing.Resources;
import dev.stackdecoder.testing.Tools;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A library that a test loads with {@code dlopen}, so that it can really be unloaded. */
record Library(long handle) implements AutoCloseable {
  private static final int RTLD_NOW = 2;

  /** Builds sample.c, with this name for its static function. */
  static Path sample(Path file, String hidden, String... options) {
    List<String> all = new ArrayList<>(List.of(options));
    all.add("-DHIDDEN=" + hidden);
    return build("sample.c", file, all);
  }

  static Path build(String source, Path file, List<String> options) {
    Tools.assumeLinux();
    Path copy = Resources.copy("/process/" + source, file.getParent());
    Command.tool(
            "gcc", "-g", "-O1", "-shared", "-fPIC", "-Wl,--build-id", options, "-o", file, copy)
        .output();
    return file;
  }

  static Library load(Path file) {
    long handle = call("dlopen", file.toString(), RTLD_NOW);
    if (handle == 0) {
      throw new AssertionError("cannot load " + file);
    }
    return new Library(handle);
  }

  static long call(String function, Object... arguments) {
    return NativeLibrary.getProcess().getFunction(function).invokeLong(arguments);
  }

  long address(String symbol) {
    return call("dlsym", handle, symbol);
  }

  Function function(String symbol) {
    return Function.getFunction(new Pointer(address(symbol)));
  }

  long hiddenAddress() {
    return function("hidden_address").invokeLong(new Object[0]);
  }

  @Override
  public void close() {
    call("dlclose", handle);
  }
}
