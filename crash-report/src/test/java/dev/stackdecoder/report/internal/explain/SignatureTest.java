package dev.stackdecoder.report.internal.explain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stackdecoder.core.Symbolizer;
import dev.stackdecoder.report.CrashReport;
import java.io.ByteArrayInputStream;
import org.junit.jupiter.api.Test;

class SignatureTest {
  private static String of(String... frames) {
    byte[] log = ("Native frames:\n" + String.join("\n", frames) + "\n").getBytes(UTF_8);
    try (Symbolizer symbolizer = Symbolizer.builder().build()) {
      return CrashReport.resolveUntrusted(symbolizer, new ByteArrayInputStream(log)).signature();
    }
  }

  @Test
  void abortSaysNothing() {
    assertThat(
            of(
                "C  [libc.so.6+0x8aeec]  __pthread_kill_implementation+0x10c",
                "C  [libc.so.6+0x26472]  abort+0xd3",
                "C  [libstdc++.so.6+0xa9085]  std::terminate()+0x15",
                "C  [libshop.so+0x1100]  shop::open(char const*) [clone .cold]+0x20"))
        .isEqualTo("shop::open");
  }

  @Test
  void memcpyIsTheSameOnEveryCpu() {
    String caller = "C  [libshop.so+0x1100]  shop::read()+0x20";
    assertThat(of("C  [libc.so.6+0x16e0c0]  __memmove_avx_unaligned_erms+0x40", caller))
        .isEqualTo(of("C  [libc.so.6+0x9e0c0]  __memcpy_evex_unaligned+0x10", caller))
        .isEqualTo("memcpy | shop::read");
  }

  @Test
  void inliningByTheJitChangesNothing() {
    String top =
        "V  [libjvm.so+0x100]  Unsafe_GetByte+0xaa\nj  jdk.internal.misc.Unsafe.getByte(J)B+0";
    assertThat(of(top, "j  sun.misc.Unsafe.getByte(J)B+4", "j  Shop.lambda$run$3()V+4"))
        .isEqualTo(of(top, "J 7 c2 Shop.lambda$run$4()V (9 bytes) @ 0x1 [0x0+0x1]"))
        .isEqualTo("Unsafe_GetByte | jdk.internal.misc.Unsafe.getByte | Shop.lambda$run$");
  }

  @Test
  void farExportIsNoName() {
    assertThat(of("C  [libshop.dylib+0x91100]  first_export+0x90000", "j  Shop.read()V+0"))
        .isEqualTo("libshop.dylib | Shop.read");
  }
}
