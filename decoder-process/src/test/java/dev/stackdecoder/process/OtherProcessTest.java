package dev.stackdecoder.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stackdecoder.Frame;
import dev.stackdecoder.Status;
import dev.stackdecoder.UnreadableFileException;
import dev.stackdecoder.testing.Command;
import dev.stackdecoder.testing.Resources;
import dev.stackdecoder.testing.Tools;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OtherProcessTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"gcc,-pie", "gcc,-no-pie", "musl-gcc,-pie", "musl-gcc,-static"})
  void decodesAProgramItsLibcAndADeletedLibrary(String compiler, String linking) throws Exception {
    Tools.assumeLinux();
    Path library = folder.resolve("libsample.so");
    Path program = folder.resolve("waiter");
    Path sample = Resources.copy("/process/sample.c", folder);
    Command.tool(
            compiler, "-shared", "-fPIC", "-DHIDDEN=alpha", "-Wl,--build-id", "-o", library, sample)
        .output();
    Command.tool(
            compiler,
            "-g",
            "-fPIE",
            linking,
            "-o",
            program,
            Resources.copy("/process/waiter.c", folder))
        .output();
    Process child = new ProcessBuilder(program.toString(), library.toString()).start();
    try {
      long[] addresses =
          Stream.of(child.inputReader().readLine().split(" "))
              .mapToLong(word -> Long.parseLong(word, 16))
              .toArray();
      Files.delete(library);
      try (ProcessDecoder process = ProcessDecoder.open(child.pid())) {
        List<Frame> frames = process.decodeAll(addresses);
        assertThat(frames.get(0).toString())
            .matches("\\[waiter\\+0x\\w+]  wait_for_input\\+0x0  \\(waiter.c:6\\)");
        assertThat(frames.get(1).function()).endsWith("qsort");
        assertThat(frames.get(2).function())
            .isEqualTo(linking.equals("-static") ? null : "exported");
        assertThat(process.capabilities().jitNames()).isFalse();
        child.getOutputStream().close();
        child.waitFor();
        assertThat(process.decode(addresses[0]).status()).isEqualTo(Status.NO_MODULE);
      }
    } finally {
      child.destroyForcibly();
    }
  }

  @Test
  void saysWhenThereIsNoSuchProcess() {
    Tools.assumeLinux();
    assertThatThrownBy(() -> ProcessDecoder.open(Integer.MAX_VALUE))
        .isInstanceOf(UnreadableFileException.class)
        .hasMessage("process 2147483647: no such process");
  }
}
