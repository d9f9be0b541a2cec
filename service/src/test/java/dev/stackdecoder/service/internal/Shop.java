package dev.stackdecoder.service.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stackdecoder.testing.Command;
import dev.stackdecoder.testing.Resources;
import dev.stackdecoder.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** One build of the library of {@code shop.cpp}, and real crashes in it. */
record Shop(Path folder) {
  static Shop build(Path folder, String... flags) throws IOException {
    Tools.assumeLinux();
    Resources.copy("/shop.cpp", Files.createDirectories(folder));
    List<String> common =
        List.of("-O2", "-g", "-fPIC", "-shared", "-fvisibility=hidden", "-Wl,--build-id");
    Command.tool("g++", common, List.of(flags), "-o", "libshop.so", "shop.cpp").in(folder).output();
    Command.tool("objcopy", "--only-keep-debug", "libshop.so", "libshop.so.debug")
        .in(folder)
        .output();
    Command.tool("objcopy", "--strip-all", "--add-gnu-debuglink=libshop.so.debug", "libshop.so")
        .in(folder)
        .output();
    String source = Resources.copy("/Shop.java", folder).toString();
    assertThat(
            javax.tools.ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "--release", "17", source))
        .isZero();
    return new Shop(folder);
  }

  Path library() {
    return folder.resolve("libshop.so");
  }

  Path debugFile() {
    return folder.resolve("libshop.so.debug");
  }

  String buildId() {
    return Command.tool("readelf", "-n", library())
        .output()
        .replaceFirst("(?s).*Build ID: (\\w+).*", "$1");
  }

  String crash(String bug) throws IOException {
    return crash(library(), bug);
  }

  String crash(Path copyOfLibrary, String bug) throws IOException {
    Command.of(
            Path.of(System.getProperty("java.home"), "bin/java"),
            List.of("-Xmx32m", "-XX:-CreateCoredumpOnCrash", "-XX:ErrorFile=crash.log", "-cp", "."),
            List.of("Shop", copyOfLibrary, bug))
        .in(folder)
        .run();
    String log = new String(Files.readAllBytes(folder.resolve("crash.log")), UTF_8);
    Files.delete(folder.resolve("crash.log"));
    return log;
  }
}
