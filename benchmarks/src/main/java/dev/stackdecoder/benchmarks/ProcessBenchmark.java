package dev.stackdecoder.benchmarks;

import com.sun.jna.Function;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import dev.stackdecoder.Frame;
import dev.stackdecoder.core.Symbolizer;
import dev.stackdecoder.process.ProcessDecoder;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Names an exported function of this process, which is all that {@code dladdr} can do. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
public class ProcessBenchmark {
  private final ProcessDecoder process =
      ProcessDecoder.open(Symbolizer.builder().lines(false).build());
  private final Function dladdr = NativeLibrary.getProcess().getFunction("dladdr");
  private final long[] info = new long[4];
  private long address;

  /** One of libjvm, and one of libc, which like any other library is checked on each call. */
  @Param({"JVM_DefineClass", "qsort"})
  public String function = "";

  @Setup
  public void findAddress() {
    address = Pointer.nativeValue(NativeLibrary.getProcess().getFunction(function)) + 1;
  }

  @Benchmark
  public Frame decode() {
    return process.decode(address);
  }

  @Benchmark
  public String dladdrThroughJna() {
    dladdr.invokeInt(new Object[] {address, info});
    return new Pointer(info[2]).getString(0);
  }
}
