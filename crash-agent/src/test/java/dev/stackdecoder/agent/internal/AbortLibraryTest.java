package dev.stackdecoder.agent.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackdecoder.testing.Command;
import dev.stackdecoder.testing.Resources;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AbortLibraryTest {
  @ParameterizedTest
  @EnumSource(AbortLibrary.class)
  void isWhatItsSourceAssemblesTo(AbortLibrary code, @TempDir Path folder) {
    String arch = code.name().toLowerCase(Locale.ROOT);
    Path source = Resources.copy("/abort/" + arch + ".s", folder);
    Resources.copy("/abort/table.s", folder);
    Command.tool("clang", "--target=" + arch + "-linux-gnu", "-c", source, "-o", "code.o")
        .in(folder)
        .output();
    Command.tool("llvm-objcopy", "-O", "binary", "-j", ".text", "code.o", "code")
        .in(folder)
        .output();
    assertThat(folder.resolve("code")).hasBinaryContent(code.code());
  }
}
