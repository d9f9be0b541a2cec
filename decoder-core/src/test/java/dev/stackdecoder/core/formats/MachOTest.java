package dev.stackdecoder.core.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackdecoder.Frame;
import dev.stackdecoder.spi.Image;
import dev.stackdecoder.testing.Command;
import dev.stackdecoder.testing.CrossBuilds;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MachOTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"x86_64,-gdwarf-4", "arm64,-gdwarf-4", "arm64,-gdwarf-5", "arm64_32,-gdwarf-4"})
  void dsymAgreesWithLlvmSymbolizer(String architecture, String version) {
    Path dylib = CrossBuilds.dylib(CrossBuilds.sample(folder), architecture, version);
    List<Frame> frames = Decoding.assertAgreement(dylib, Decoding::levels);
    long[] offsets = frames.stream().mapToLong(Frame::moduleOffset).toArray();
    assertThat(Decoding.frames(folder.resolve("libportable.dylib.dSYM"), offsets))
        .map(Decoding::levels)
        .isEqualTo(frames.stream().map(Decoding::levels).toList());
  }

  @ParameterizedTest
  @CsvSource({"-x,-no_fixup_chains", "--strip-all,-no_fixup_chains", "--strip-all,-fixup_chains"})
  void strippedFileNamesOnlyItsExports(String strip, String fixups) throws IOException {
    Path dylib = CrossBuilds.dylib(CrossBuilds.sample(folder), "arm64", List.of(), List.of(fixups));
    long[] offsets = Decoding.codeOffsets(dylib);
    List<String> expected =
        Decoding.frames(dylib, offsets).stream()
            .map(Frame::function)
            .map(name -> "exported".equals(name) || "Java_Crash_crash".equals(name) ? name : null)
            .toList();
    assertThat(Decoding.frames(stripped(dylib, strip), offsets))
        .anyMatch(frame -> frame.unnamedFunction() != null)
        .map(Frame::function)
        .contains("exported")
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "x86_64,-no_fixup_chains,-no_objc_relative_method_lists",
    "arm64,-fixup_chains,-no_objc_relative_method_lists",
    "arm64,-fixup_chains,-objc_relative_method_lists"
  })
  void namesMethodsAndStubsOfStrippedFile(String architecture, String fixups, String lists)
      throws IOException {
    String source =
        """
        int puts(const char*);
        __attribute__((objc_root_class)) @interface Gauge @end
        @implementation Gauge
        - (int)add:(int)a to:(int)b { return a + b + puts("a"); }
        + (int)zero { return 0; }
        @end
        @interface Foreign : Gauge @end
        @implementation Foreign (Extra)
        - (int)twice:(int)a { return 2 * a; }
        @end
        """;
    Path dylib =
        CrossBuilds.dylib(
            Files.writeString(folder.resolve("gauge.m"), source),
            architecture,
            List.of(),
            List.of(fixups, lists));
    assertThat(names(dylib)).contains("-[Gauge add:to:]", "-[Foreign(Extra) twice:]");
    assertThat(names(stripped(dylib, "-x")))
        .containsExactly("-[Gauge add:to:]", "+[Gauge zero]", "-[(Extra) twice:]", "puts@stub");
  }

  @Test
  void dsymOfAnotherBuildIsNotUsed() throws IOException {
    Path other = CrossBuilds.dylib(CrossBuilds.sample(folder.resolve("b")), "arm64", "-DSEED=9");
    Path dylib = CrossBuilds.dylib(CrossBuilds.sample(folder.resolve("a")), "arm64");
    Files.write(other, Files.readAllBytes(dylib));
    assertThat(Decoding.frames(other, Decoding.codeOffsets(other)))
        .anyMatch(frame -> "exported".equals(frame.function()))
        .allMatch(frame -> frame.line() == 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"darwin-aarch64", "darwin-x86-64"})
  void libraryFromApplesLinkerAgreesWithNm(String platform) throws IOException {
    Path dylib = folder.resolve("libjnidispatch.jnilib");
    try (InputStream in =
        getClass().getResourceAsStream("/com/sun/jna/" + platform + "/libjnidispatch.jnilib")) {
      Files.copy(in, dylib);
    }
    List<String> symbols =
        Command.tool("llvm-nm", dylib).output().lines().filter(s -> s.contains(" T _")).toList();
    long[] starts = symbols.stream().mapToLong(s -> Long.parseLong(s, 0, 16, 16)).toArray();
    assertThat(Decoding.frames(dylib, starts))
        .hasSizeGreaterThan(50)
        .map(Frame::symbol)
        .isEqualTo(symbols.stream().map(symbol -> symbol.substring(20)).toList());
    assertThat(names(dylib)).contains("malloc@stub");
  }

  @Test
  void arm64eAddressesLoseTheirSignature() throws IOException {
    Path dylib = CrossBuilds.dylib(CrossBuilds.sample(folder), "arm64");
    byte[] content = Files.readAllBytes(dylib);
    ByteBuffer.wrap(content).order(ByteOrder.LITTLE_ENDIAN).putInt(8, 0x80000002);
    Files.write(dylib, content);
    assertThat(Decoding.images(dylib)).map(Image::architecture).containsExactly("arm64e");
    long start =
        Decoding.frames(dylib, Decoding.codeOffsets(dylib)).stream()
            .filter(frame -> "exported".equals(frame.function()))
            .findFirst()
            .orElseThrow()
            .moduleOffset();
    assertThat(Decoding.frames(dylib, 0xa35e800000000000L | start, 0x7f0000000000L | start))
        .map(Frame::function)
        .containsExactly("exported", null);
  }

  /** No linker here writes 32-bit ARM. */
  @Test
  void thumbBitIsCleared() throws IOException {
    ByteBuffer out = ByteBuffer.allocate(0x200).order(ByteOrder.LITTLE_ENDIAN);
    ints(out, 0xfeedface, 12, 9, 6, 3, 124 + 24 + 16, 0);
    name(ints(out, 1, 124), "__TEXT");
    name(name(ints(out, 0x4000, 0x1000, 0, 0x180, 5, 5, 1, 0), "__text"), "__TEXT");
    ints(out, 0x4100, 0x40, 0x100, 1, 0, 0, 0x80000400, 0, 0);
    ints(out, 2, 24, 0x190, 1, 0x1a0, 16, 0x26, 16, 0x180, 4);
    out.position(0x180).put(new byte[] {(byte) 0x81, 2, 0x10, 0});
    ints(out.position(0x190), 1, 0x0008010f, 0x4100);
    name(out.position(0x1a1), "_thumb");
    Path file = Files.write(folder.resolve("libthumb.dylib"), out.array());
    assertThat(Decoding.frames(file, 0x100, 0x10f, 0x110))
        .map(Frame::function)
        .containsExactly("thumb", "thumb", null);
  }

  @Test
  void classFileIsNoUniversalFile() throws IOException {
    try (InputStream in = getClass().getResourceAsStream("MachOTest.class")) {
      assertThat(Decoding.images(in.readAllBytes())).isEmpty();
    }
  }

  private static ByteBuffer ints(ByteBuffer out, int... values) {
    for (int value : values) {
      out.putInt(value);
    }
    return out;
  }

  private static ByteBuffer name(ByteBuffer out, String name) {
    int end = out.position() + 16;
    name.chars().forEach(c -> out.put((byte) c));
    return out.position(end);
  }

  private Path stripped(Path dylib, String flag) throws IOException {
    Path copy = Files.createDirectory(folder.resolve("stripped")).resolve("lib.dylib");
    Command.tool("llvm-strip", flag, dylib, "-o", copy).output();
    return copy;
  }

  private static List<String> names(Path dylib) {
    return Decoding.frames(dylib, Decoding.codeOffsets(dylib)).stream()
        .map(Frame::function)
        .filter(Objects::nonNull)
        .distinct()
        .toList();
  }
}
