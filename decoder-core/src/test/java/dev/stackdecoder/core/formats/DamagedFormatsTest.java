package dev.stackdecoder.core.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stackdecoder.UnreadableFileException;
import dev.stackdecoder.spi.DebugInfo;
import dev.stackdecoder.spi.Image;
import dev.stackdecoder.spi.SymbolSink;
import dev.stackdecoder.spi.UnitSink;
import dev.stackdecoder.testing.CrossBuilds;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedFormatsTest {
  @TempDir static Path folder;

  @BeforeAll
  static void build() throws IOException {
    CrossBuilds.dll(CrossBuilds.sample(folder), "x86_64");
    CrossBuilds.dylib(CrossBuilds.sample(folder), "arm64");
    String objc =
        "__attribute__((objc_root_class)) @interface A @end @implementation A - (void)b {} @end";
    CrossBuilds.dylib(Files.writeString(folder.resolve("objc.m"), objc), "arm64");
  }

  @ParameterizedTest
  @ValueSource(strings = {"portable.dll", "portable.pdb", "libportable.dylib", "libobjc.dylib"})
  @Timeout(60)
  void damageGivesOneKindOfError(String name) throws IOException {
    byte[] whole = Files.readAllBytes(folder.resolve(name));
    assertThatThrownBy(() -> readAll(Arrays.copyOf(whole, whole.length / 2)))
        .isInstanceOf(UnreadableFileException.class)
        .hasMessageContaining("truncated");
    // Most of these files is padding.
    int[] used = IntStream.range(0, whole.length - 3).filter(i -> whole[i] != 0).toArray();
    Random random = new Random(1);
    int refused = 0;
    for (int round = 0; round < 3000; round++) {
      byte[] damaged = whole.clone();
      for (int i = 0; i < 3; i++) {
        damaged[used[random.nextInt(used.length)] + random.nextInt(4)] = (byte) random.nextInt();
      }
      try {
        readAll(damaged);
      } catch (UnreadableFileException e) {
        refused++;
      }
    }
    assertThat(refused).isBetween(100, 2900);
  }

  @Test
  void rangesThatEachSpanAllOfOmapAreRefused() {
    Object[] procedures =
        IntStream.range(0, 400).mapToObj(i -> PdbBuilder.procedure("f", i, 0x1000)).toArray();
    Object[] omap =
        IntStream.range(0, 2000).mapToObj(i -> PdbBuilder.bytes(0x1000 + 2 * i, 0x4000)).toArray();
    byte[] pdb = new PdbBuilder().module(PdbBuilder.bytes(procedures)).omap(omap).build();
    assertThatThrownBy(() -> readAll(pdb)).hasMessageContaining("overlap in OMAP");
  }

  @Test
  void exportTrieWithACycleIsRefused() {
    ByteBuffer file = ByteBuffer.allocate(64).order(ByteOrder.LITTLE_ENDIAN);
    IntStream.of(0xfeedfacf, 0x0100000c, 0, 6, 1, 16, 0, 0, 0x80000033, 16, 48, 5)
        .forEach(file::putInt);
    file.put(new byte[] {0, 1, 'a', 0, 0});
    assertThatThrownBy(() -> readAll(file.array())).hasMessageContaining("cycle");
  }

  private static void readAll(byte[] content) {
    for (Image image : Decoding.images(content)) {
      image.contents();
      image.segments();
      image.debugFile();
      image.code(image.loadBase() + 0x1000, 256);
      image.symbols(ignoring(SymbolSink.class));
      try (DebugInfo info = image.debugInfo((reference, test) -> null)) {
        for (var unit = info == null ? null : info.next(); unit != null; unit = info.next()) {
          unit.read(ignoring(UnitSink.class));
        }
      }
    }
  }

  private static <T> T ignoring(Class<T> sink) {
    return sink.cast(
        Proxy.newProxyInstance(
            sink.getClassLoader(), new Class<?>[] {sink}, (proxy, method, arguments) -> 0));
  }
}
