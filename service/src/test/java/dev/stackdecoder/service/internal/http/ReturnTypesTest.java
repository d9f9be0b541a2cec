package dev.stackdecoder.service.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReturnTypesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "unsigned int const& std::max<unsigned int>(int, int)|std::max<unsigned int>(int, int)",
        "bool a::operator< <int>(a, int)|a::operator< <int>(a, int)",
        "decltype ({parm#1}->x) (anonymous namespace)::f<a>(a)|(anonymous namespace)::f<a>(a)",
        "a::operator unsigned int() const|a::operator unsigned int() const",
        "non-virtual thunk to a::operator()()|non-virtual thunk to a::operator()()",
        "<a as core::fmt::Debug>::fmt|<a as core::fmt::Debug>::fmt",
        "void (*f<int>())(int)|void (*f<int>())(int)"
      })
  void onlyATemplatesReturnTypeGoes(String given, String wanted) {
    assertThat(ReturnTypes.without(given)).isEqualTo(wanted);
  }
}
