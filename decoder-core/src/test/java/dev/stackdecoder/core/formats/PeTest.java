package dev.stackdecoder.core.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackdecoder.Frame;
import dev.stackdecoder.spi.Image;
import dev.stackdecoder.testing.Command;
import dev.stackdecoder.testing.CrossBuilds;
import dev.stackdecoder.testing.Tools;
import dev.stackdecoder.testing.Wine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PeTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"i686,-O2", "x86_64,-O0", "x86_64,-O2", "aarch64,-O2"})
  void pdbAgreesWithLlvmSymbolizer(String architecture, String level) {
    Path dll = CrossBuilds.dll(CrossBuilds.sample(folder), architecture, level);
    Decoding.assertAgreement(dll, new FirstLineRows(dll)::levelsAtRow, "--functions=short");
  }

  @Test
  void pdbDecodesWithoutItsDll() throws IOException {
    Path dll = CrossBuilds.dll(CrossBuilds.sample(folder), "x86_64");
    long[] offsets = Decoding.codeOffsets(dll);
    var expected = Decoding.frames(dll, offsets).stream().map(Decoding::levels).toList();
    Files.delete(dll);
    assertThat(Decoding.frames(folder.resolve("portable.pdb"), offsets))
        .anyMatch(frame -> "?poke@demo@@YAHPEAHH@Z".equals(frame.symbol()))
        .map(Decoding::levels)
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"x86_64", "aarch64", "i686"})
  void exportNamesOnlyItsOwnFunction(String architecture) throws IOException {
    Path dll = CrossBuilds.dll(CrossBuilds.sample(folder), architecture);
    long[] offsets = Decoding.codeOffsets(dll);
    List<Frame> truth = Decoding.frames(dll, offsets);
    Files.delete(folder.resolve("portable.pdb"));
    List<Frame> frames = Decoding.frames(dll, offsets);
    for (int i = 0; i < offsets.length; i++) {
      String name = truth.get(i).function();
      boolean exported = "exported".equals(name) || "Java_Crash_crash".equals(name);
      boolean bounded = !architecture.equals("i686") || truth.get(i).offset() == 0;
      assertThat(frames.get(i).function()).isEqualTo(exported && bounded ? name : null);
    }
    assertThat(frames).anyMatch(frame -> frame.javaMethod() != null);
  }

  @Test
  void publicSymbolsDoNotNameStaticFunctions() {
    Path dll = CrossBuilds.dll(CrossBuilds.sample(folder), "i686", "-g0", "-ffunction-sections");
    assertThat(names(dll))
        .containsExactly("demo::poke", "demo::Gauge::add", "exported", "Java_Crash_crash");
    List<Frame> frames = Decoding.frames(dll, Decoding.codeOffsets(dll));
    assertThat(frames.get(frames.size() - 1).function()).as("the end of hidden()").isNull();
  }

  @Test
  void pdbOfAnotherBuildIsNotUsed() throws IOException {
    Path dll = CrossBuilds.dll(CrossBuilds.sample(folder.resolve("a")), "x86_64");
    CrossBuilds.dll(CrossBuilds.sample(folder.resolve("b")), "x86_64", "-DSEED=9");
    Files.write(
        folder.resolve("a/portable.pdb"), Files.readAllBytes(folder.resolve("b/portable.pdb")));
    Frame frame = Decoding.frames(dll, 0x1000).get(0);
    assertThat(frame.function()).isNull();
    assertThat(frame.reason()).contains("portable.pdb");
  }

  @Test
  void mingwHasDwarfSymbolsAndDebugLink() throws IOException {
    Tools.assumeLinux();
    Path dll = folder.resolve("portable.dll");
    // llvm-symbolizer names the first function after a mark of the linker script.
    Path first = Files.writeString(folder.resolve("first.cpp"), "asm(\"nop\");");
    Path sample = CrossBuilds.sample(folder);
    List<String> flags = List.of("-O2", "-g", "-fno-align-functions", "-shared", "-nostdlib");
    mingw("g++-win32", flags, first, sample, "-o", dll);
    // GCC gives a static function no linkage name, and llvm-symbolizer then omits its scopes.
    List<Frame> whole =
        Decoding.assertAgreement(
            dll,
            frame ->
                Decoding.levels(frame).stream()
                    .map(level -> level.replace("demo::store", "store"))
                    .toList());
    long[] offsets = whole.stream().mapToLong(Frame::moduleOffset).toArray();

    mingw("objcopy", "--only-keep-debug", dll, "portable.debug");
    mingw("strip", "--strip-debug", dll);
    assertThat(Decoding.frames(dll, offsets))
        .allMatch(frame -> frame.line() == 0)
        .map(Frame::function)
        .isEqualTo(whole.stream().map(Frame::function).toList());

    mingw("objcopy", "--strip-all", "--add-gnu-debuglink=portable.debug", dll);
    assertThat(Decoding.frames(dll, offsets))
        .map(Decoding::levels)
        .isEqualTo(whole.stream().map(Decoding::levels).toList());
  }

  @Test
  void chainedEntriesAndIncrementalThunksKeepTheExportsName() throws IOException {
    String source =
        """
        .text
        .byte 0xcc, 0xcc, 0xcc, 0xcc, 0xcc
        .globl work
        work: .byte 0xe9
        .long body - . - 4
        .p2align 4, 0xcc
        body: .fill 8, 1, 0x90
        late: .fill 8, 1, 0x90
        other: .fill 16, 1, 0x90
        cold: .fill 16, 1, 0x90
        end:
        .section .xdata, "dr"
        .p2align 2
        primary: .byte 1, 0, 0, 0
        chained: .byte 0x21, 0, 1, 0, 0, 2, 0, 0
        .rva body, late, primary
        .section .pdata, "dr"
        .rva body, late, primary, late, other, chained, other, cold, primary, cold, end, chained
        """;
    Path dll =
        CrossBuilds.dll(
            Files.writeString(folder.resolve("chained.s"), source),
            "x86_64",
            List.of(),
            List.of("/export:work"));
    Files.delete(folder.resolve("chained.pdb"));
    assertThat(Decoding.frames(dll, 0x1012, 0x101c, 0x1024, 0x1034))
        .map(frame -> frame.function() == null ? "none" : frame.function() + "+" + frame.offset())
        .containsExactly("work+2", "work+12", "none", "work+4");
  }

  @Test
  void relocatedBytesAreUnknown() {
    Path dll = CrossBuilds.dll(CrossBuilds.sample(folder), "i686");
    Image image = Decoding.images(dll).get(0);
    List<Long> relocated =
        Command.tool("llvm-readobj", "--coff-basereloc", dll)
            .output()
            .replaceAll("ABSOLUTE\\s+Address", "")
            .lines()
            .filter(line -> line.contains("Address: "))
            .map(line -> Long.decode(line.substring(line.indexOf("0x"))))
            .flatMap(rva -> LongStream.range(rva, rva + 4).boxed())
            .toList();
    long[] offsets = Decoding.codeOffsets(dll);
    int[] code = image.code(image.loadBase() + offsets[0], offsets.length);
    assertThat(LongStream.of(offsets).filter(rva -> code[(int) (rva - offsets[0])] < 0))
        .isNotEmpty()
        .isEqualTo(relocated);
  }

  @Test
  void dllFromMicrosoftsLinkerHasBoundedExports() {
    Path jvm = Wine.jdk().resolve("bin/server/jvm.dll");
    long[] offsets = LongStream.range(0, 100_000).map(i -> 0x1000 + 64 * i).toArray();
    List<Frame> frames = Decoding.frames(jvm, offsets);
    assertThat(frames).anyMatch(frame -> "JVM_GetClassDeclaredMethods".equals(frame.function()));
    assertThat(frames.stream().filter(frame -> frame.function() != null))
        .hasSizeLessThan(offsets.length / 20)
        .allMatch(frame -> frame.offset() < 0x4000);
  }

  private static List<String> names(Path dll) {
    return Decoding.frames(dll, Decoding.codeOffsets(dll)).stream()
        .map(Frame::function)
        .filter(Objects::nonNull)
        .distinct()
        .toList();
  }

  private void mingw(String tool, Object... arguments) {
    Command.tool("x86_64-w64-mingw32-" + tool, arguments).in(folder).output();
  }
}
