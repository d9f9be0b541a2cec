package dev.stackdecoder.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackdecoder.testing.Command;
import dev.stackdecoder.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The archive, unpacked outside the checkout, does what its README shows. */
class DistributionIT {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void runsTheReadmesExample(int version) throws IOException {
    Tools.assumeLinux();
    Path jdk = Tools.jdk(version);
    Path place = Files.createDirectory(folder.resolve("my tools"));
    Command.tool("tar", "xzf", Stackdecoder.HOME + ".tar.gz").in(place).output();
    Path home = place.resolve("stackdecoder");
    Path link = Files.createSymbolicLink(folder.resolve("link"), home.resolve("bin/stackdecoder"));
    List<String> shown =
        Files.readAllLines(home.resolve("README.md")).stream()
            .filter(line -> line.matches("(C|j|   )  \\S.*"))
            .toList();
    assertThat(shown).hasSizeGreaterThan(2);

    // The first run makes the class-data archive, and the second uses it.
    for (int run = 0; run < 2; run++) {
      Command.Result result =
          Command.of(link, "report", "examples/hs_err.log").in(home).env("JAVA_HOME", jdk).run();
      assertThat(result.status()).isZero();
      assertThat(result.out()).startsWith("#").contains(String.join("\n", shown));
      assertThat(result.err()).startsWith("Resolved ");
      assertThat(result.err().lines().skip(1)).allMatch(line -> line.startsWith("  "));
    }
    assertThat(home.resolve("lib/class-data"))
        .isDirectoryContaining(file -> file.toFile().length() > 0);
  }
}
