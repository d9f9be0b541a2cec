package dev.stackdecoder.benchmarks;

import dev.stackdecoder.Frame;
import dev.stackdecoder.core.Symbolizer;
import dev.stackdecoder.core.internal.Engine;
import dev.stackdecoder.core.internal.ModuleDecoder;
import dev.stackdecoder.testing.Functions;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** A warm lookup in libjvm with its inlined calls, beside a bare search among as many ranges. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init")
public class LookupBenchmark {
  private static final int ADDRESSES = 1 << 16;

  private Symbolizer symbolizer;
  private ModuleDecoder decoder;
  private long[] addresses;
  private long[] rangeStarts;
  private int next;

  @Setup
  public void open() throws IOException {
    Workload workload = Workload.libjvm();
    symbolizer = Symbolizer.builder().symbols(workload.debugFolder()).build();
    decoder = Engine.of(symbolizer).open(workload.library());
    decoder.indexAll();
    addresses = Functions.seededAddresses(workload.debugFile(), ADDRESSES);
    rangeStarts = rangeStarts(Functions.everyAddress(workload.debugFile()));
  }

  /** A range ends wherever the answer changes. */
  private long[] rangeStarts(long[] code) {
    LongStream.Builder starts = LongStream.builder();
    Frame last = decoder.decode(-1);
    for (long address : code) {
      Frame frame = decoder.decode(address);
      if (frame.offset() == 0
          || frame.line() != last.line()
          || !frame.inlines().equals(last.inlines())) {
        starts.add(address);
      }
      last = frame;
    }
    return starts.build().toArray();
  }

  @TearDown
  public void close() {
    symbolizer.close();
  }

  @Benchmark
  public Frame lookup() {
    return decoder.decode(addresses[next++ & (ADDRESSES - 1)]);
  }

  @Benchmark
  public int binarySearch() {
    return Arrays.binarySearch(rangeStarts, addresses[next++ & (ADDRESSES - 1)]);
  }
}
