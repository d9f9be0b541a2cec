package dev.stackdecoder.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackdecoder.testing.Command;
import dev.stackdecoder.testing.CrossBuilds;
import dev.stackdecoder.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands on a universal library and its dSYM. */
class MachOIT {
  @TempDir static Path folder;
  private static Path universal;

  @BeforeAll
  static void build() throws IOException {
    Path arm = CrossBuilds.dylib(CrossBuilds.sample(folder.resolve("arm64")), "arm64");
    Path intel = CrossBuilds.dylib(CrossBuilds.sample(folder.resolve("x86_64")), "x86_64");
    universal = Files.createDirectory(folder.resolve("universal")).resolve("libportable.dylib");
    Command.tool("llvm-lipo", "-create", arm, intel, "-output", universal).output();
    Path bin = Files.createDirectory(folder.resolve("bin"));
    Files.createSymbolicLink(bin.resolve("lipo"), Tools.program("llvm-lipo"));
    Command.tool("dsymutil", universal).env("PATH", bin).output();
    Files.delete(bin.resolve("lipo"));
  }

  @ParameterizedTest
  @CsvSource({"arm64,''", "x86_64,''", "arm64,.dSYM"})
  void archPicksTheSlice(String architecture, String suffix) {
    String address = Long.toHexString(poke(architecture));
    assertThat(
            Stackdecoder.command(
                    "decode", "-e", universal + suffix, "--arch", architecture, address)
                .output())
        .contains("demo::poke(int*, int)+0x0  (portable.cpp:2");
  }

  @Test
  void informsAndIndexes() {
    assertThat(Stackdecoder.command("info", universal).output())
        .contains("x86_64", "aarch64", "uuid", ".dSYM");
    assertThat(Stackdecoder.command("index", universal).run().status()).isZero();
  }

  /** No macOS JVM runs on Linux, so the log is written here in HotSpot's form. */
  @Test
  void reportChecksTheSliceAgainstTheLog() throws IOException {
    int offset = (int) poke("arm64");
    byte[] thin = Files.readAllBytes(folder.resolve("arm64/libportable.dylib"));
    String code = HexFormat.ofDelimiter(" ").formatHex(thin, offset, offset + 16);
    String more = HexFormat.ofDelimiter(" ").formatHex(thin, offset + 16, offset + 32);
    long pc = 0x104000000L + offset;
    String log =
        """
        #
        # A fatal error has been detected by the Java Runtime Environment:
        #
        #  SIGSEGV (0xb) at pc=0x%1$016x, pid=1, tid=2
        #
        # JRE version: OpenJDK Runtime Environment (17.0.9+9) (build 17.0.9+9)
        # Java VM: OpenJDK 64-Bit Server VM (17.0.9+9, mixed mode, g1 gc, bsd-aarch64)
        # Problematic frame:
        # C  [libportable.dylib+0x%2$x]
        #

        Native frames: (J=compiled Java code, j=interpreted, Vv=VM code, C=native code)
        C  [libportable.dylib+0x%2$x]

        Instructions: (pc=0x%1$016x)
        0x%1$016x:   %3$s
        0x%4$016x:   %5$s

        Dynamic libraries:
        0x0000000104000000 \t/Applications/Demo/libportable.dylib
        """
            .formatted(pc, offset, code, pc + 16, more);
    assertThat(report(log)).contains("\"match\":\"code-bytes\"", "demo::poke(int*, int)");
    assertThat(report(log.replace(code, "00 ".repeat(16).strip())))
        .contains("module-mismatch")
        .doesNotContain("demo::poke");
  }

  private static String report(String log) {
    return Stackdecoder.command("report", "--json", "--symbols", universal.getParent(), "-")
        .input(log)
        .output();
  }

  private static long poke(String architecture) {
    return Command.tool("llvm-nm", "--arch=" + architecture, universal)
        .output()
        .lines()
        .filter(line -> line.endsWith("__ZN4demo4pokeEPii"))
        .mapToLong(line -> Long.parseLong(line, 0, 16, 16))
        .findFirst()
        .orElseThrow();
  }
}
