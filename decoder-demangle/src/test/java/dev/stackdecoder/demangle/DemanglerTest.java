package dev.stackdecoder.demangle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackdecoder.demangle.Examples.Example;
import dev.stackdecoder.demangle.internal.SymbolName;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DemanglerTest {
  @ParameterizedTest
  @MethodSource("dev.stackdecoder.demangle.Examples#all")
  void printsTheCompleteForm(Example example) {
    assertThat(Demangler.demangle(example.name())).isEqualTo(example.complete());
    assertThat(Demangler.demangleAll("at <" + example.name() + ">+0x10"))
        .isEqualTo("at <" + example.complete() + ">+0x10");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "_",
        "_Z",
        "_R",
        "?",
        "@",
        "@8",
        "main",
        "_ZERO",
        "_RTC_CheckEsp",
        "_ZN1a",
        "_Z5abc",
        "_Z1fS_",
        "_Z1fT_",
        "_Z1fvE",
        "_Z1fv.Cold",
        "_Z99999999999a",
        "_ZN1a1bEv junk",
        "___Z1fv",
        "_RNvB_1a",
        "_RINvC1a1fRL0_hE",
        "?f@@YAX",
        "?f@@YAX0@Z",
        "?f@@YAXXZjunk",
        "??@a6a285da2eea70dba6b578022be61d81@",
        "Java_Home",
        "Java_a_B_c__Q",
        "Java_a_B_c_0zz",
        "Java_a_B_c__Lx",
        "Java_a_B_0000a"
      })
  void leavesAloneWhatDoesNotParse(String name) {
    assertThat(Demangler.demangle(name)).isEqualTo(name);
    assertThat(SymbolName.of(name)).isEqualTo(new SymbolName(name, null, null));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          _Z1fv calls _Z1gi.                  | f() calls g(int).
          C  [libx.so+0x1]  _ZN1a1bEv+0x7     | C  [libx.so+0x1]  a::b()+0x7
          lib.so(_Z1fv+0x1d) _Z1gv@@V_1.2     | lib.so(f()+0x1d) g()@@V_1.2
          x_Z1fv my.Java_a_B_c                | x_Z1fv my.Java_a_B_c
          why? (?f@@YAXXZ), __imp_?x@@3HA?    | why? (void __cdecl f(void)), __imp_int x?
          在_Z1fv中                           | 在f()中
          """)
  void filtersText(String text, String expected) {
    assertThat(Demangler.demangleAll(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          _ZN4demo4pokeEPii                | demo::poke(int*, int) | |
          __ZN1a1bEv.cold.1                | a::b()        | [clone .cold.1] |
          _Z1fv.isra.0.cold                | f()           | [clone .isra.0] [clone .cold] |
          _ZN1a1bEv@plt                    | a::b()@plt    | |
          memcpy@@GLIBC_2.14               | memcpy@@GLIBC_2.14 | |
          foo.part.0                       | foo           | [clone .part.0] |
          main.cold                        | main          | [clone .cold] |
          foo.lto_priv.3.llvm.77           | foo           | [clone .lto_priv.3] [clone .llvm.77] |
          -[View draw:].cold.1             | -[View draw:] | [clone .cold.1] |
          main.run.func1                   | main.run.func1 | |
          runtime.cold                     | runtime.cold  | |
          net/http.cold                    | net/http.cold | |
          main.(*T).part                   | main.(*T).part | |
          _ZN1a1b17h0123456789abcdefE.llvm.5 | a::b        | [clone .llvm.5] |
          _RINvCs1_1a1fKj3_E.cold          | a::f::<3>     | [clone .cold] |
          ?poke@demo@@YAXPEAHH@Z           | demo::poke    | |
          ??1?$Box@H@@QEAA@XZ              | Box<int>::~Box<int> | |
          ??BA@@QEBA_NXZ                   | A::operator bool | |
          ??R<lambda_1>@?0??f@@YAXXZ@QEBA@XZ | `f'::`1'::<lambda_1>::operator() | |
          _f@8                             | f             | |
          @f@8                             | f             | |
          f@@16                            | f             | |
          __ZN1a1bEi@4                     | a::b(int)     | |
          Java_a_B_c                       | Java_a_B_c    | | a.B.c
          Java_a_B_c.cold                  | Java_a_B_c    | [clone .cold] | a.B.c
          _Java_a_B_c@8                    | Java_a_B_c    | | a.B.c
          _Z10Java_a_B_cP7JNIEnv_          | Java_a_B_c(JNIEnv_*) | | a.B.c
          ?Java_a_B_c@@YAXPEAUJNIEnv_@@@Z  | Java_a_B_c    | | a.B.c
          _ZZ10Java_a_B_cvENKUlvE_clEv     | Java_a_B_c()::{lambda()#1}::operator()() const | |
          """)
  void splitsASymbolForAFrame(String symbol, String function, String clones, String javaMethod) {
    assertThat(SymbolName.of(symbol)).isEqualTo(new SymbolName(function, clones, javaMethod));
  }
}
