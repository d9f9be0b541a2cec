package dev.stackdecoder.report.internal.parse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stackdecoder.internal.Bytes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DumpFileTest {

  /** A minidump's first bytes, then noise, zeros, and repeats that reach into earlier blocks. */
  private static byte[] dump() {
    byte[] bytes = new byte[1 << 20];
    byte[] noise = new byte[150_000];
    new Random(1).nextBytes(noise);
    System.arraycopy(noise, 0, bytes, 0, noise.length);
    for (int at = 400_000; at < 900_000; at++) {
      bytes[at] = noise[at % 50_000];
    }
    System.arraycopy("MDMP\u0093\u00a7".getBytes(ISO_8859_1), 0, bytes, 0, 6);
    return bytes;
  }

  private static byte[] unpacked(byte[] packed) {
    return LogParser.read(
        "dump",
        new ByteArrayInputStream(packed),
        in -> {
          assertThat(DumpFile.isAtStart(in)).isTrue();
          try (DumpFile file = DumpFile.open("dump", in, null)) {
            return Bytes.read(file, 0, file.size());
          }
        });
  }

  @ParameterizedTest
  @CsvSource({"true, false", "false, true"})
  void lz4FramesUnpackWholeOrAsFarAsTheyGo(boolean linked, boolean checksums) throws IOException {
    byte[] dump = dump();
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    var options =
        new FramedLZ4CompressorOutputStream.Parameters(
            FramedLZ4CompressorOutputStream.BlockSize.K64, checksums, checksums, linked);
    for (int at : new int[] {0, dump.length / 2}) {
      try (var frame = new FramedLZ4CompressorOutputStream(packed, options)) {
        frame.write(dump, at, dump.length / 2);
      }
    }
    assertThat(unpacked(packed.toByteArray())).isEqualTo(dump);
    byte[] start = unpacked(Arrays.copyOf(packed.toByteArray(), 100_000));
    assertThat(start).hasSizeGreaterThan(60_000).isEqualTo(Arrays.copyOf(dump, start.length));
  }

  @ParameterizedTest
  @ValueSource(strings = {"lz4-framed", "gz", "xz"})
  void damageIsRefusedButAnEarlyEndIsNot(String format) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (var out = new CompressorStreamFactory().createCompressorOutputStream(format, packed)) {
      out.write(dump(), 0, 150_000);
    }
    byte[] bytes = packed.toByteArray();
    assertThat(unpacked(Arrays.copyOf(bytes, 140_000))).hasSizeGreaterThan(60_000);
    bytes[100_000] ^= 1;
    assertThatThrownBy(() -> unpacked(bytes)).hasMessageContaining("unpacking it failed");
  }
}
