package dev.stackdecoder.windows.internal.pe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackdecoder.spi.Image;
import dev.stackdecoder.spi.Unwinder;
import dev.stackdecoder.testing.Command;
import dev.stackdecoder.testing.CrossBuilds;
import dev.stackdecoder.testing.Damage;
import dev.stackdecoder.testing.Listing;
import dev.stackdecoder.testing.Slow;
import dev.stackdecoder.testing.Wine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the back ends read from files that real linkers wrote. */
class PeTest {
  @TempDir Path folder;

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
    assertThat(Listing.of(dll).describe(0x1012, 0x101c, 0x1024, 0x1034))
        .containsExactly("work ? +2", "work ? +12", "none", "work ? +4");
  }

  /** A virtual tail call on a freed object faults at its jump, when the frame is already gone. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rex64 jmp *8(%rax)       | 0
          jmp *work(%rip)          | 0
          pop %rbx; jmp work       | 8
          pop %rbx; ret            | 8
          jmp *%rax                | 40
          jmp work                 | 0
          {disp32} jmp work        | 0
          jmp 1f; 1: jmp work      | 0
          jmp 1f; ret; 1: nop      | 40
          1: jmp 1b                | 40
          """)
  void returnAddressIsFoundInEpilogAndBody(String instructions, long slot) throws Exception {
    String source =
        """
        .globl work
        .seh_proc work
        work: push %rbx
        .seh_pushreg %rbx
        sub $32, %rsp
        .seh_stackalloc 32
        .seh_endprologue
        .p2align 4
        HERE
        .seh_endproc
        """;
    Path file = Files.writeString(folder.resolve("tail.s"), source.replace("HERE", instructions));
    Image image = Listing.images(CrossBuilds.dll(file, "x86_64")).get(0);
    assertThat(
            image
                .unwinder()
                .callerOf(image.loadBase() + 0x1010, true, Map.of(Unwinder.SP, 0L), at -> at))
        .containsEntry(Unwinder.PC, slot)
        .containsEntry(Unwinder.SP, slot + 8);
  }

  @Test
  void relocatedBytesAreUnknown() {
    Path dll = CrossBuilds.dll(CrossBuilds.sample(folder), "i686");
    Image image = Listing.images(dll).get(0);
    List<Long> relocated =
        Command.tool("llvm-readobj", "--coff-basereloc", dll)
            .output()
            .replaceAll("ABSOLUTE\\s+Address", "")
            .lines()
            .filter(line -> line.contains("Address: "))
            .map(line -> Long.decode(line.substring(line.indexOf("0x"))))
            .flatMap(rva -> LongStream.range(rva, rva + 4).boxed())
            .toList();
    long[] offsets = Listing.codeOffsets(dll);
    int[] code = image.code(image.loadBase() + offsets[0], offsets.length);
    assertThat(LongStream.of(offsets).filter(rva -> code[(int) (rva - offsets[0])] < 0))
        .isNotEmpty()
        .isEqualTo(relocated);
  }

  @Test
  void publicSymbolsDoNotNameStaticFunctions() {
    Path dll = CrossBuilds.dll(CrossBuilds.sample(folder), "i686", "-g0", "-ffunction-sections");
    List<String> names = Listing.of(folder.resolve("portable.pdb")).names(Listing.codeOffsets(dll));
    assertThat(names.stream().filter(Objects::nonNull).distinct())
        .containsExactly(
            "?poke@demo@@YAHPAHH@Z", "?add@Gauge@demo@@QAEHPAHH@Z", "exported", "Java_Crash_crash");
    assertThat(names).as("the end of hidden()").last().isNull();
    assertThat(Listing.images(folder.resolve("portable.pdb")).get(0).contents())
        .containsExactly(Image.Content.EXPORTS);
  }

  @Test
  void dllFromMicrosoftsLinkerHasBoundedExports() {
    Listing jvm = Listing.of(Wine.jdk().resolve("bin/server/jvm.dll"));
    long[] offsets = LongStream.range(0, 100_000).map(i -> 0x1000 + 64 * i).toArray();
    assertThat(jvm.names(offsets)).contains("JVM_GetClassDeclaredMethods");
    assertThat(LongStream.of(offsets).filter(offset -> jvm.symbol(offset) != null))
        .hasSizeLessThan(offsets.length / 20)
        .allMatch(offset -> offset - jvm.symbol(offset).start() < 0x4000);
  }

  @Test
  @Slow
  void dwarfThatGoCompressedGivesTheSameAnswers() {
    long[] offsets = LongStream.range(0, 2000).map(i -> 0x2000 + 101 * i).toArray();
    assertThat(Listing.of(CrossBuilds.goProgram(folder, "windows", true)).describe(offsets))
        .isEqualTo(Listing.of(CrossBuilds.goProgram(folder, "windows", false)).describe(offsets))
        .filteredOn(answer -> answer.contains(".go:"))
        .hasSizeGreaterThan(1000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"portable.dll", "portable.pdb"})
  @Timeout(60)
  void damageGivesOneKindOfError(String name) throws IOException {
    CrossBuilds.dll(CrossBuilds.sample(folder), "x86_64");
    Damage.assertOneKindOfError(folder.resolve(name));
  }
}
