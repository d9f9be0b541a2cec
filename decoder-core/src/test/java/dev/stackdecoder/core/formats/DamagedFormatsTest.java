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
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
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
