package dev.stackdecoder.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackdecoder.Frame;
import dev.stackdecoder.testing.Tools;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import javax.management.JMException;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;

class JitCodeTest {
  @Test
  void namesACompiledMethod() throws JMException {
    long start =
        addressAfter("compilerCodelist", "java.lang.String.hashCode\\(\\)I \\[\\w+, 0x(\\w+)");
    try (ProcessDecoder process = ProcessDecoder.open()) {
      Frame frame = process.decode(start + 5);
      assertThat(frame.toString()).endsWith("  java.lang.String.hashCode+0x5");
      assertThat(frame.symbol()).isEqualTo("java.lang.String.hashCode()I");
      assertThat(process.capabilities().jitNames()).isTrue();
    }
  }

  @Test
  void namesStubsAndLeavesNoFileBehind() throws JMException {
    Tools.assumeLinux();
    long heap = addressAfter("compilerCodecache", "'non-nmethods'.*\\s+bounds \\[0x(\\w+)");
    try (ProcessDecoder process = ProcessDecoder.open()) {
      List<Frame> frames =
          process.decodeAll(LongStream.range(0, 256).map(i -> heap + i * 8192).toArray());
      assertThat(frames).extracting(Frame::function).contains("Interpreter");
    }
    assertThat(Path.of("/tmp/perf-" + ProcessHandle.current().pid() + ".map")).doesNotExist();
  }

  private static long addressAfter(String command, String pattern) throws JMException {
    Object text =
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"), command, null, null);
    Matcher matcher = Pattern.compile(pattern).matcher(text.toString());
    assertThat(matcher.find()).isTrue();
    return Long.parseLong(matcher.group(1), 16);
  }
}
