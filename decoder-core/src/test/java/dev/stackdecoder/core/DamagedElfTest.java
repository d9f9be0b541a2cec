package dev.stackdecoder.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackdecoder.Frame;
import dev.stackdecoder.UnreadableFileException;
import dev.stackdecoder.testing.Command;
import dev.stackdecoder.testing.Functions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedElfTest {
  private static final int MUTATIONS = Integer.getInteger("stackdecoder.mutations", 400);
  private static final String SOURCES =
      " -O2 -g -shared -fPIC -ffunction-sections area.cpp folded.cpp -Wl,-z,muldefs -o out";

  @TempDir Path folder;

  /** A file with code, a symbol table and copies of it, whose symbols all have one name. */
  private Path repeating(int symbols, int nameLength, int tables) throws IOException {
    int names = 120;
    int table = names + nameLength + 1;
    int headers = table + 24 * symbols;
    ByteBuffer elf =
        ByteBuffer.allocate(headers + 64 * (3 + tables)).order(ByteOrder.LITTLE_ENDIAN);
    elf.putInt(0, 0x464c457f).putShort(4, (short) 0x102).putInt(16, 62 << 16 | 3);
    elf.putLong(32, 64)
        .putLong(40, headers)
        .putInt(54, 1 << 16 | 56)
        .putInt(58, (3 + tables) << 16 | 64);
    elf.putInt(64, 1).putInt(68, 5).putLong(96, 64).putLong(104, 64);
    Arrays.fill(elf.array(), names, table - 1, (byte) 'x');
    for (int at = table; at < headers; at += 24) {
      elf.putInt(at + 4, 1 << 16 | 0x12).putLong(at + 8, 16).putLong(at + 16, 8);
    }
    elf.putInt(headers + 68, 1).putLong(headers + 72, 6).putLong(headers + 96, 64);
    elf.putInt(headers + 132, 3)
        .putLong(headers + 152, names)
        .putLong(headers + 160, nameLength + 1L);
    for (int at = headers + 192; at < elf.capacity(); at += 64) {
      elf.putInt(at + 4, 2)
          .putLong(at + 24, table)
          .putLong(at + 32, 24L * symbols)
          .putInt(at + 40, 2);
    }
    return Files.write(folder.resolve(symbols + "-" + nameLength + "-" + tables), elf.array());
  }

  private static String answer(Path file) {
    try (Symbolizer symbolizer = Symbolizer.builder().build()) {
      Frame frame = symbolizer.open(file).decode(16);
      return frame.function() != null ? frame.function() : frame.reason();
    } catch (UnreadableFileException e) {
      return e.getMessage();
    }
  }

  @Test
  void repeatedNamesAndSectionsAreRefused() throws IOException {
    assertThat(answer(repeating(1000, 3, 1))).isEqualTo("xxx");
    assertThat(answer(repeating(1000, 10_000, 1))).contains("names are over 16 times");
    assertThat(answer(repeating(1000, 3, 100))).contains("sections are over 16 times");
  }

  @Test
  void aBadUnitIsSkippedAndTheRestStillAnswers() throws IOException {
    ElfFixtures.build(folder, "g++" + SOURCES);
    Path file = folder.resolve("out");
    Matcher info =
        Pattern.compile("\\.debug_info +\\w+ +\\w+ (\\w+)")
            .matcher(Command.tool("readelf", "-SW", file).output());
    assertThat(info.find()).isTrue();
    byte[] bytes = Files.readAllBytes(file);
    bytes[Integer.parseInt(info.group(1), 16) + 4] = 99;
    Files.write(file, bytes);

    try (Symbolizer symbolizer = Symbolizer.builder().build()) {
      FileDecoder decoder = symbolizer.open(file);
      assertThat(decoder.decode(Functions.named(file, "4area").start()))
          .extracting(Frame::function, Frame::file)
          .containsExactly("shapes::area(int, int)", null);
      assertThat(decoder.decode(Functions.named(file, "4both").start()).file())
          .endsWith("folded.cpp");
      assertThat(decoder.warnings())
          .singleElement()
          .asString()
          .contains(file.toString(), ".debug_info", "offset 0x6", "version 99");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "g++ -Wl,-z,noseparate-code",
        "g++ -gdwarf-3 -flto",
        "g++ -gz",
        "clang++ -fuse-ld=lld",
        "clang++ -fuse-ld=lld -nostdlib --target=armv7a-linux-gnueabihf"
      })
  void mutationsGiveAnswersOrOneLine(String compiler) throws IOException {
    ElfFixtures.build(folder, compiler + SOURCES);
    byte[] original = Files.readAllBytes(folder.resolve("out"));
    long[] addresses = Functions.everyAddress(folder.resolve("out"));
    Random random = new Random(compiler.hashCode());
    int refused = 0;
    for (int round = 0; round < MUTATIONS; round++) {
      byte[] bytes =
          Arrays.copyOf(
              original, round % 20 == 0 ? 1 + random.nextInt(original.length) : original.length);
      for (int changes = 1 + random.nextInt(30); changes > 0; changes--) {
        bytes[random.nextInt(bytes.length)] =
            (byte) (random.nextBoolean() ? random.nextInt() : -random.nextInt(2));
      }
      try (Symbolizer symbolizer = Symbolizer.builder().cacheLimit(0).build()) {
        assertThat(
                symbolizer.open(Files.write(folder.resolve("mutant"), bytes)).decodeAll(addresses))
            .hasSize(addresses.length);
      } catch (UnreadableFileException e) {
        assertThat(e.getMessage()).contains("mutant").hasLineCount(1);
        refused++;
      }
    }
    assertThat(refused).isBetween(1, MUTATIONS / 2);
  }
}
