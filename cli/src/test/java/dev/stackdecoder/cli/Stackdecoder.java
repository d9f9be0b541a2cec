package dev.stackdecoder.cli;

import dev.stackdecoder.testing.Command;
import dev.stackdecoder.testing.Tools;
import java.nio.file.Path;
import java.util.List;

/** The packaged command, as users run it. */
final class Stackdecoder {
  static final Path HOME = Tools.projectRoot().resolve("cli/target/stackdecoder");

  private Stackdecoder() {}

  static Command command(Object... arguments) {
    String script =
        System.getProperty("os.name").startsWith("Windows")
            ? "bin/stackdecoder.cmd"
            : "bin/stackdecoder";
    return Command.of(HOME.resolve(script), List.of(arguments))
        .env("JAVA_HOME", System.getProperty("java.home"));
  }
}
