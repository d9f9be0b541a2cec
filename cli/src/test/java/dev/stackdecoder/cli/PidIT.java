package dev.stackdecoder.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.Function;
import com.sun.jna.Pointer;
import dev.stackdecoder.testing.Command;
import dev.stackdecoder.testing.Tools;
import org.junit.jupiter.api.Test;

class PidIT {
  @Test
  void decodesAnotherProcess() {
    Tools.assumeLinux();
    String qsort = Long.toHexString(Pointer.nativeValue(Function.getFunction("c", "qsort")) + 1);
    assertThat(
            Stackdecoder.command("decode", "--pid", ProcessHandle.current().pid())
                .input(qsort + " 0x10\n")
                .output())
        .contains("[libc.so.6+0x", "qsort+0x1", "0x10  (no-module");
  }

  @Test
  void saysWhenThereIsNoSuchProcess() {
    Tools.assumeLinux();
    Command.Result result = Stackdecoder.command("decode", "--pid", Integer.MAX_VALUE, "10").run();
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains("no such process").hasLineCount(1);
  }

  @Test
  void wantsAFileOrAProcess() {
    assertThat(Stackdecoder.command("decode", "10").run().status()).isEqualTo(2);
    assertThat(Stackdecoder.command("decode", "--pid", 1, "-e", "a.so", "10").run().status())
        .isEqualTo(2);
  }
}
