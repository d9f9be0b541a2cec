package dev.stackdecoder.windows.internal.pe;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MachineTest {
  @ParameterizedTest
  @CsvSource({
    "_cdecl,cdecl,_cdecl",
    "__private@12,_private,_private",
    "@fast@8,fast,fast",
    "vector@@16,vector,vector",
    "__Z1fv,_Z1fv,__Z1fv",
    "?f@@YAXXZ,?f@@YAXXZ,?f@@YAXXZ",
    "sha256,sha256,sha256"
  })
  void removesWhatCallingConventionsAdd(String symbol, String onX86, String onX64) {
    assertThat(Machine.plainName(Machine.I386, symbol)).isEqualTo(onX86);
    assertThat(Machine.plainName(Machine.AMD64, symbol)).isEqualTo(onX64);
  }
}
