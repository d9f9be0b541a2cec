package dev.stackdecoder.report;

import static dev.stackdecoder.report.Reports.at;
import static dev.stackdecoder.report.Reports.text;
import static dev.stackdecoder.report.Reports.untrusted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stackdecoder.report.internal.resolve.ResolveOptions;
import dev.stackdecoder.report.internal.resolve.ResolvedReport;
import dev.stackdecoder.testing.Command;
import dev.stackdecoder.testing.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A Thumb library as Android ships it: stripped, with its symbols in {@code .gnu_debugdata}. */
class TombstoneTest {
  private static final String BUILD_ID = "00112233445566778899aabbccddeeff";

  @TempDir Path folder;

  private String run(String tool, Object... arguments) {
    return Command.tool(tool, arguments).in(folder).output();
  }

  @Test
  void frameInAThumbThunkGetsItsNameAndOffset() throws IOException {
    Resources.copy("/crash/far.c", folder);
    Files.writeString(
        folder.resolve("far.ld"),
        "SECTIONS { .text 0x10000 : { *(.text*) } .far 0x4000000 : AT(0x4000000) { *(.far) } }");
    run(
        "clang",
        List.of(
            "--target=armv7a-linux-gnueabihf", "-mthumb", "-O2", "-fPIC", "-shared", "-nostdlib"),
        List.of(
            "-fuse-ld=lld", "-Wl,-T,far.ld,--build-id=0x" + BUILD_ID, "-o", "full.so", "far.c"));
    run("llvm-objcopy", "--only-keep-debug", "full.so", "mini");
    run("xz", "mini");
    Path symbols = Files.createDirectory(folder.resolve("symbols"));
    run(
        "llvm-objcopy",
        "--strip-all",
        "--add-section=.gnu_debugdata=mini.xz",
        "--keep-section=.gnu_debugdata",
        "full.so",
        "symbols/libfar.so");
    String thunk =
        run("llvm-nm", "full.so")
            .lines()
            .filter(line -> line.contains("Thunk"))
            .findFirst()
            .orElseThrow();
    long start = Long.parseLong(thunk.substring(0, 8), 16) & ~1L;
    String name = thunk.substring(thunk.lastIndexOf(' ') + 1);

    String frame =
        String.format(
            "    #00 pc %08x  /data/app/shop/base.apk (offset 0x4000) (BuildId: %s)",
            start + 4, BUILD_ID);
    String tombstone =
        "ABI: 'arm'\nsignal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x0\nbacktrace:\n"
            + frame
            + "\n";
    ResolvedReport report = untrusted(tombstone, symbols);
    assertThat(name).contains("Thumb", "distant");
    assertThat(text(report)).endsWith(frame + "  " + name + "+0x4  (no line)\n");
    assertThat(at(report, "/modules/0/match")).isEqualTo("build-id");
    assertThat(text(untrusted(text(report), symbols))).isEqualTo(text(report));

    Path jar = Path.of(System.getProperty("java.home"), "bin", "jar");
    Command.of(jar, "cfM", "base.apk", "symbols").in(folder).output();
    ResolveOptions besideApk = ResolveOptions.local(folder);
    assertThat(text(Reports.resolve(tombstone, besideApk))).isEqualTo(text(report));
    String nameless = tombstone.replace(" (BuildId: " + BUILD_ID + ")", "");
    assertThat(at(Reports.resolve(nameless, besideApk), "/frames/0/status"))
        .isEqualTo("module-not-found");

    String other =
        tombstone.replace("base.apk (offset 0x4000)", "libfar.so").replace("eeff", "0000");
    assertThat(at(untrusted(other, symbols), "/frames/0/status")).isEqualTo("module-mismatch");
  }
}
