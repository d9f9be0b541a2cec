package dev.stackdecoder.core;

import static dev.stackdecoder.testing.ElfFixtures.build;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stackdecoder.Frame;
import dev.stackdecoder.Status;
import dev.stackdecoder.testing.Functions;
import dev.stackdecoder.testing.Functions.Symbol;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which name an address gets, and when it gets none. */
class ElfSymbolsTest {
  private static final String CALLS = " -O2 -fPIC -shared -nostdlib calls.c -o full";

  @TempDir Path folder;
  private final Symbolizer symbolizer = Symbolizer.builder().build();

  @AfterEach
  void close() {
    symbolizer.close();
  }

  private Frame decode(String file, long address) {
    return symbolizer.open(folder.resolve(file)).decodeVirtualAddress(address);
  }

  private Symbol symbol(String name) {
    return Functions.named(folder.resolve("full"), name);
  }

  @ParameterizedTest
  @CsvSource({"--strip-all, gnu", "--strip-sections, gnu", "--strip-sections, sysv"})
  void aStrippedFunctionIsNotNamedAfterTheExportBeforeIt(String strip, String hash) {
    build(
        folder,
        "gcc -fno-toplevel-reorder -Wl,--hash-style="
            + hash
            + CALLS
            + "; llvm-objcopy "
            + strip
            + " full out");
    Symbol hidden = symbol("private_work");
    assertThat(symbol("tiny").start()).isLessThan(hidden.start());

    Frame frame = decode("out", hidden.start() + 3);
    assertThat(frame.status()).isEqualTo(Status.NO_SYMBOL);
    assertThat(frame.function()).isNull();
    assertThat(frame.reason()).contains("stripped", "--symbols");
    assertThat(frame.unnamedFunction().start()).isEqualTo(hidden.start());
    assertThat(frame.unnamedFunction().end()).isEqualTo(hidden.start() + hidden.size());
    assertThat(decode("out", symbol("tiny").start() + 1))
        .extracting(Frame::function, Frame::offset, Frame::source)
        .containsExactly("tiny", 1L, "dynsym");
    assertThat(decode("out", symbol("caller").start()).function()).isEqualTo("caller");
  }

  @Test
  void miniDebugInfoNamesPrivateFunctions() {
    build(
        folder,
        "gcc"
            + CALLS
            + "; objcopy --only-keep-debug full mini; xz mini; objcopy --strip-all --add-section .gnu_debugdata=mini.xz full out");
    assertThat(decode("out", symbol("private_work").start() + 2))
        .extracting(Frame::function, Frame::offset, Frame::source)
        .containsExactly("private_work", 2L, "minidebuginfo");
  }

  @Test
  void aSymbolWithoutSizeStopsAtTheNextKnownFunction() {
    build(folder, "gcc -shared -nostdlib labels.s -o full; objcopy --strip-all full out");
    long start = symbol("no_size").start();
    assertThat(
            LongStream.range(start, start + 9)
                .mapToObj(address -> decode("full", address).function()))
        .containsExactly(
            "no_size", "no_size", "no_size", null, null, "sized", "sized", "sized", null);
    assertThat(decode("out", start + 1).status()).isEqualTo(Status.NO_SYMBOL);
  }

  @ParameterizedTest
  @CsvSource({"entry, -g0", "the_entry, -g"})
  void aShortNameAtTheStartOfALongerFunctionEndsWithItsSize(String entry, String debug) {
    build(folder, "gcc -shared -nostdlib entries.S -o full -DENTRY=" + entry + " " + debug);
    long start = symbol("long1").start();
    assertThat(decode("full", start).function()).isEqualTo(entry);
    assertThat(decode("full", start + 3).function()).isEqualTo("long1");
  }

  @Test
  void assemblerLinesNeedNoFunctionEntry() {
    build(folder, "gcc -Wa,--gdwarf-4 -shared -nostdlib labels.s -o full");
    assertThat(decode("full", symbol("no_size").start() + 1).toString())
        .endsWith("no_size+0x1  (labels.s:6)");
  }

  @Test
  void aColdPieceCountsFromItsOwnStart() {
    build(folder, "g++ -O2 -g -fPIC -shared area.cpp -o full");
    Frame frame = decode("full", symbol("areaEii.cold").start() + 2);
    assertThat(frame.function()).isEqualTo("shapes::area(int, int)");
    assertThat(frame.symbol()).isEqualTo("_ZN6shapes4areaEii.cold");
    assertThat(frame.toString())
        .contains("]  shapes::area(int, int) [clone .cold]+0x2  (area.cpp:");
  }

  @Test
  void withoutSymbolsAFunctionIsQualifiedByItsScopes() {
    build(
        folder,
        "g++ -O2 -g -fPIC -shared entry.cpp -o full; objcopy --strip-all --keep-section=.debug_* full out");
    assertThat(decode("full", symbol("5Local4step").start()).function())
        .isEqualTo("hidden(int)::Local::step(int)");
    assertThat(decode("out", symbol("5Local4step").start()).function())
        .isEqualTo("hidden::Local::step");
  }

  @ParameterizedTest
  @ValueSource(strings = {"g++ -no-pie", "clang++ -fuse-ld=lld -no-pie"})
  void offsetsCountFromTheFirstSegment(String compiler) {
    build(folder, compiler + " -O2 -g -DPROGRAM area.cpp entry.cpp -o full");
    Symbol shared = symbol("6shared");
    long offset = shared.start() - (compiler.startsWith("g++") ? 0x400000 : 0x200000);
    FileDecoder decoder = symbolizer.open(folder.resolve("full"));
    assertThat(decoder.decode(offset).function()).isEqualTo("shapes::shared(int)");
    assertThat(decoder.decodeVirtualAddress(shared.start()))
        .extracting(Frame::address, Frame::moduleOffset)
        .containsExactly(shared.start(), offset);
    assertThat(decoder.decodeReturnAddress(offset + shared.size()))
        .extracting(Frame::function, Frame::offset, Frame::moduleOffset)
        .containsExactly("shapes::shared(int)", shared.size(), offset + shared.size());
    assertThat(decoder.decode(shared.start()).reason()).contains("outside the code");
  }
}
