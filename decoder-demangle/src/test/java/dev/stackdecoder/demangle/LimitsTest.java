package dev.stackdecoder.demangle;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each shape of name demangles when small and is refused when large, on a small stack. */
class LimitsTest {
  private static final String BASE_62 =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

  static Stream<Named<IntFunction<String>>> deep() {
    return Stream.of(
        Named.of("pointers", n -> "_Z1f" + "P".repeat(n) + "i"),
        Named.of("scopes", n -> "_ZN" + "1a".repeat(n) + "E"),
        Named.of("templates", n -> "_Z1f" + "N1a1bI".repeat(n) + "i" + "EE".repeat(n)),
        Named.of("lambdas", n -> "_Z1f" + "N1aUl".repeat(n) + "i" + "E_E".repeat(n)),
        Named.of("packs", n -> "_Z1fI" + "J".repeat(n) + "i" + "E".repeat(n) + "Evv"),
        Named.of("local names", n -> "_Z" + "Z".repeat(n) + "1fv" + "E1gv".repeat(n)),
        Named.of("thunks", n -> "_Z" + "Th0_".repeat(n) + "1fv"),
        Named.of("expressions", n -> "_Z1fDT" + "ng".repeat(n) + "fp_E"),
        Named.of("Rust references", n -> "_RINvC1a1f" + "R".repeat(n) + "hE"),
        Named.of("Rust paths", n -> "_R" + "Nv".repeat(n) + "C1a" + "1b".repeat(n)),
        Named.of("MSVC pointers", n -> "?f@@YAX" + "PEA".repeat(n) + "H@Z"),
        Named.of(
            "MSVC templates", n -> "?f@@YAX" + "U?$a@".repeat(n) + "H" + "@@".repeat(n) + "@Z"),
        Named.of("MSVC local names", n -> "?x@?1?".repeat(n) + "?x@@3HA" + "@4HA".repeat(n)));
  }

  static Stream<Named<IntFunction<String>>> doubling() {
    return Stream.of(
        Named.of("Itanium", n -> "_Z1fPi" + doublings(0, n)),
        Named.of("Itanium, printing nothing", LimitsTest::silentItanium),
        Named.of("Rust", LimitsTest::doublingRust),
        Named.of(
            "MSVC", n -> "?f@@YAX" + "U?$a@".repeat(n) + "H" + "@@U1@".repeat(n - 1) + "@@@Z"));
  }

  /** Function types, each of which takes the one before it twice. */
  private static String doublings(int first, int count) {
    StringBuilder types = new StringBuilder();
    for (int i = first; i < first + count; i++) {
      String previous = i == 0 ? "" : Integer.toString(i - 1, 36).toUpperCase(Locale.ROOT);
      types.append("Fv").append(("S" + previous + "_").repeat(2)).append('E');
    }
    return types.toString();
  }

  /** The search for the empty pack walks the whole pattern first. */
  private static String silentItanium(int count) {
    return "_Z1fIJEEvDpFvPi" + doublings(1, count) + "T_E";
  }

  private static String doublingRust(int count) {
    StringBuilder name = new StringBuilder("INvC1a1fh");
    int previous = name.length() - 1;
    for (int i = 0; i < count; i++) {
      int number = previous - 1;
      previous = name.length();
      String reference = "B" + BASE_62.charAt(number / 62) + BASE_62.charAt(number % 62) + "_";
      name.append('T').append(reference).append(reference).append('E');
    }
    return "_R" + name + "E";
  }

  @ParameterizedTest
  @MethodSource("deep")
  void refusesDeepNesting(IntFunction<String> shape) throws Exception {
    assertThat(onSmallStack(shape.apply(30))).isNotEqualTo(shape.apply(30));
    assertThat(onSmallStack(shape.apply(5_000))).isEqualTo(shape.apply(5_000));
  }

  @ParameterizedTest
  @MethodSource("doubling")
  void refusesExponentialBackReferences(IntFunction<String> shape) throws Exception {
    assertThat(onSmallStack(shape.apply(6))).isNotEqualTo(shape.apply(6));
    assertThat(onSmallStack(shape.apply(50))).isEqualTo(shape.apply(50));
  }

  @Test
  void refusesANameThatIsTooLong() {
    String longest = "a".repeat(65_536 - "_Z65529".length());
    assertThat(Demangler.demangle("_Z65529" + longest)).isEqualTo(longest);
    assertThat(Demangler.demangle("_Z65530a" + longest)).startsWith("_Z");
  }

  @Test
  void refusesAJniNameThatIsTooLong() {
    String name = "Java_a_B_c__" + "Z".repeat(65_536);
    assertThat(Demangler.demangle(name)).isEqualTo(name);
  }

  @Test
  void copiesOfALongNameTakeLittleMemory() {
    String identifier = "30000" + "a".repeat(30_000);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    for (String name :
        List.of(
            "_ZN" + identifier + "D1".repeat(15_000) + "E",
            "_ZNW" + identifier + "1a" + "S_1a".repeat(8_000) + "E")) {
      long before = threads.getCurrentThreadAllocatedBytes();
      assertThat(Demangler.demangle(name)).isEqualTo(name);
      assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(32 << 20);
    }
  }

  @Test
  void aTextStopsGrowing() {
    String name = "_Z1fPi" + doublings(0, 12);
    String text = Demangler.demangleAll((name + " ").repeat(1_000));
    assertThat(text.length()).isLessThan(8 << 20);
    assertThat(text).startsWith("f(int*, ").endsWith(name + " ");
  }

  private static String onSmallStack(String name) throws Exception {
    FutureTask<String> task = new FutureTask<>(() -> Demangler.demangle(name));
    Thread thread = new Thread(null, task, "small stack", 512 * 1024);
    thread.setDaemon(true);
    thread.start();
    return task.get(1, TimeUnit.MINUTES);
  }
}
