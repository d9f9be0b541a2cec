package dev.stackdecoder.core.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackdecoder.Frame;
import dev.stackdecoder.testing.Command;
import dev.stackdecoder.testing.Resources;
import dev.stackdecoder.testing.Tools;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Go's linker compresses DWARF in PE and Mach-O too. */
class GoCompressedDwarfTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"windows", "darwin"})
  void givesTheSameAnswersAsUncompressed(String system) {
    Tools.assumeLinux();
    Resources.copy("/elf/sum.go", folder);
    List<Frame> compressed = frames(system, true);
    assertThat(compressed).filteredOn(frame -> frame.line() > 0).hasSizeGreaterThan(1000);
    assertThat(compressed.stream().map(Decoding::levels).toList())
        .isEqualTo(frames(system, false).stream().map(Decoding::levels).toList());
  }

  private List<Frame> frames(String system, boolean compress) {
    Path file = folder.resolve("sum-" + compress);
    Command.tool("go", "build", "-ldflags=-compressdwarf=" + compress, "-o", file, "sum.go")
        .in(folder)
        .env("GOOS", system)
        .env("GOARCH", "amd64")
        .env("GOPROXY", "off")
        .output();
    return Decoding.frames(file, LongStream.range(0, 2000).map(i -> 0x2000 + 101 * i).toArray());
  }
}
