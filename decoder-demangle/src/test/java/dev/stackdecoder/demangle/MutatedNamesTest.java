package dev.stackdecoder.demangle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackdecoder.demangle.Examples.Example;
import dev.stackdecoder.demangle.internal.SymbolName;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class MutatedNamesTest {
  private static final List<String> NAMES = Examples.all().stream().map(Example::name).toList();

  /** A name in which a few characters gave way to noise or to a piece of another name. */
  @Provide
  Arbitrary<String> mutated() {
    Arbitrary<Integer> place = Arbitraries.integers().between(0, 9_999);
    Arbitrary<String> insertion =
        Arbitraries.oneOf(
            Arbitraries.strings().withCharRange('0', 'z').withChars("$.\0é\ud83d").ofMaxLength(2),
            Combinators.combine(Arbitraries.of(NAMES), place, place)
                .as((name, a, b) -> piece(name, a % name.length(), b % 16)));
    return Combinators.combine(Arbitraries.of(NAMES), place, place, insertion)
        .as(
            (name, a, b, inserted) -> {
              int at = a % name.length();
              return name.substring(0, at) + inserted + piece(name, at + b % 3, name.length());
            });
  }

  private static String piece(String name, int start, int length) {
    return name.substring(Math.min(start, name.length()), Math.min(start + length, name.length()));
  }

  @Property(seed = "1", tries = 30_000)
  void aDamagedNameGetsABoundedAnswer(@ForAll("mutated") String name) {
    assertThat(Demangler.demangle(name)).hasSizeLessThanOrEqualTo(1 << 18);
    assertThat(SymbolName.of(name).function()).hasSizeLessThanOrEqualTo(1 << 18);
    assertThat(Demangler.demangleAll("in " + name + " (")).startsWith("in ").endsWith(" (");
  }

  @Property(seed = "2", tries = 10_000)
  void aFrameShowsTheCompleteFormOfAnItaniumName(@ForAll("mutated") String name) {
    String complete = Demangler.demangle(name);
    if (name.startsWith("_Z") && !complete.equals(name) && !name.matches(".*(17h|@).*")) {
      SymbolName parts = SymbolName.of(name);
      String clones = parts.cloneSuffix() == null ? "" : " " + parts.cloneSuffix();
      assertThat(parts.function() + clones).isEqualTo(complete);
    }
  }
}
