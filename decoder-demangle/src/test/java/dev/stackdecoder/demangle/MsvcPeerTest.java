package dev.stackdecoder.demangle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackdecoder.demangle.internal.SymbolName;
import dev.stackdecoder.testing.Command;
import dev.stackdecoder.testing.Resources;
import dev.stackdecoder.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares with llvm-undname on what MSVC and clang write. */
class MsvcPeerTest {
  @Test
  void exportsOfTheWindowsJdk() throws IOException {
    List<String> names;
    try (Stream<Path> files = Files.walk(Tools.installed("windows-jdk/Library/lib/jvm/bin"))) {
      names = Agreement.exports(files.filter(file -> file.toString().endsWith(".dll")).toList());
    }

    Agreement agreement = Agreement.withUndname("Windows JDK", names);

    assertThat(agreement.same()).isGreaterThan(3_000);
    assertThat(agreement.differences()).isEmpty();
    assertThat(agreement.neither()).isEmpty();
    // "$1" starts a symbol among the template arguments, which a frame shortens too.
    assertThat(names)
        .filteredOn(name -> !name.contains("$1?"))
        .allMatch(name -> Demangler.demangle(name).contains(SymbolName.of(name).function()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"x86_64", "i686", "aarch64"})
  void everyCornerOfTheLanguage(String cpu, @TempDir Path folder) {
    Tools.assumeLinux();
    Path source = Resources.copy("/demangle/language.cpp", folder);
    Path object = folder.resolve("names.obj");
    String target = "--target=" + cpu + "-pc-windows-msvc";
    Command.tool("clang++", target, "-std=c++20", "-w", "-c", source, "-o", object).output();

    Agreement agreement = Agreement.withUndname(target, Agreement.symbols("?", object));

    assertThat(agreement.same()).isGreaterThan(180);
    assertThat(agreement.neither()).isEmpty();
    // llvm-undname counts `vcall' among the names that a digit can repeat. Compilers do not.
    assertThat(agreement.differences())
        .allMatch(d -> d.peers().replace("`vcall'{0, {flat}}::", "Left::").equals(d.ours()));
  }
}
