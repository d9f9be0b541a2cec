package dev.stackdecoder.demangle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.stackdecoder.demangle.internal.SymbolName;
import dev.stackdecoder.testing.Command;
import dev.stackdecoder.testing.Resources;
import dev.stackdecoder.testing.Tools;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares with GNU c++filt on a program from rustc, with its standard library. */
class RustPeerTest {
  @TempDir Path folder;

  @Test
  void legacy() {
    List<String> names = compiled("_ZN", List.of());
    assumeFalse(names.isEmpty(), "this rustc no longer writes the legacy scheme");
    Agreement agreement = Agreement.withCxxfilt("rustc legacy", names);

    assertThat(agreement.same()).isGreaterThan(100);
    assertThat(agreement.neither()).isEmpty();
    // c++filt leaves letters beyond ASCII escaped.
    assertThat(agreement.differences()).allMatch(d -> d.ours().startsWith("sample::größe_測定::h"));
    assertThat(functions(names))
        .contains("sample::größe_測定", "sample::main::{{closure}}", "sample::named");
  }

  @Test
  void v0() {
    List<String> names = compiled("_R", List.of("-C", "symbol-mangling-version=v0"));
    Agreement agreement = Agreement.withCxxfilt("rustc v0", names);

    assertThat(agreement.same()).isGreaterThan(100);
    assertThat(agreement.differences()).isEmpty();
    assertThat(agreement.neither()).isEmpty();
    assertThat(functions(names))
        .contains(
            "sample::größe_測定",
            "sample::main::{closure#0}",
            "sample::constants::<3, -7, true, 'x'>",
            "sample::named::<for<'a, 'b> fn(&'a u8, &'b mut u16) -> &'a u8>");
  }

  private List<String> compiled(String prefix, List<String> options) {
    Tools.assumeLinux();
    Path program = folder.resolve("sample");
    Command.tool("rustc", options, Resources.copy("/demangle/sample.rs", folder), "-o", program)
        .output();
    return Agreement.symbols(prefix, program);
  }

  private static Stream<String> functions(List<String> names) {
    return names.stream().map(name -> SymbolName.of(name).function());
  }
}
