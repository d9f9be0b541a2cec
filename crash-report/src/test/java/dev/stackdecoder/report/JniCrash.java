package dev.stackdecoder.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackdecoder.testing.Command;
import dev.stackdecoder.testing.Resources;
import dev.stackdecoder.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;

/** Builds the library of {@code bugs.cpp}, and lets real JVMs crash in it. */
final class JniCrash {
  private JniCrash() {}

  /** Leaves a stripped {@code libbugs.so} and its {@code libbugs.so.debug} in a folder. */
  static Path library(Path folder, String... flags) {
    Tools.assumeLinux();
    Resources.copy("/crash/bugs.cpp", folder);
    return rebuild(folder, flags);
  }

  /** The same from the {@code bugs.cpp} that is in the folder. */
  static Path rebuild(Path folder, String... flags) {
    List<String> common = List.of("-O2", "-g", "-fPIC", "-shared", "-fvisibility=hidden");
    Command.tool("g++", common, List.of(flags), "-Wl,--build-id", "-o", "libbugs.so", "bugs.cpp")
        .in(folder)
        .output();
    Command.tool("objcopy", "--only-keep-debug", "libbugs.so", "libbugs.so.debug")
        .in(folder)
        .output();
    Command.tool("objcopy", "--strip-all", "--add-gnu-debuglink=libbugs.so.debug", "libbugs.so")
        .in(folder)
        .output();
    return folder.resolve("libbugs.so");
  }

  /** Compiles {@code Bugs.java} into a folder, after some empty lines. */
  static Path classes(Path folder, int movedLines) throws IOException {
    Path source = Resources.copy("/crash/Bugs.java", folder);
    Files.writeString(source, "\n".repeat(movedLines) + Files.readString(source));
    return compile(source);
  }

  static Path compile(Path source) {
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, null, "--release", "17", source.toString());
    assertThat(status).isZero();
    return source.getParent();
  }

  /** The log of a JVM that ran in the folder of the classes. */
  static String crash(Path jdk, Path classes, Path library, String bug) throws IOException {
    Path log = classes.resolve("crash.log");
    Command.of(jdk.resolve("bin/java"), options("crash.log"), "-cp", classes, "Bugs", library, bug)
        .in(classes)
        .run();
    String text = Reports.read(log);
    Files.delete(log);
    return text;
  }

  static String crash(Path classes, Path library, String bug) throws IOException {
    return crash(Path.of(System.getProperty("java.home")), classes, library, bug);
  }

  static List<String> options(String log) {
    return List.of("-Xmx32m", "-XX:-CreateCoredumpOnCrash", "-XX:ErrorFile=" + log);
  }
}
