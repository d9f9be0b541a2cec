package dev.stackdecoder.core.internal.index;

import dev.stackdecoder.UnreadableFileException;
import dev.stackdecoder.internal.AddressRanges;
import dev.stackdecoder.internal.LongList;
import dev.stackdecoder.internal.Order;
import dev.stackdecoder.spi.Companions;
import dev.stackdecoder.spi.DebugInfo;
import dev.stackdecoder.spi.Image;
import dev.stackdecoder.spi.Segment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Builds one index. Threads take units from the back end in turn and read them side by side; the
 * results are merged in the units' order, so the bytes do not depend on timing.
 */
public final class IndexBuild {
  private static final int MAX_THREADS = 8;
  private static final long BYTES_PER_THREAD = 1 << 20;
  private static final long HEAP_PER_THREAD = 96 << 20;

  /** How many units may be read but not yet merged, which bounds memory behind a slow unit. */
  private static final int MAX_AHEAD = 64;

  private static final AddressRanges EVERYTHING = AddressRanges.of(Long.MIN_VALUE, Long.MAX_VALUE);

  private final List<Image> images;
  private final @Nullable Image debugImage;
  private final long @Nullable [] wanted;
  private final IndexWriter writer = new IndexWriter();
  private final UnitMerger merger;
  private final Semaphore ahead = new Semaphore(MAX_AHEAD);
  private volatile long @Nullable [] unresolved;
  private volatile boolean stopped;

  private final Object taking = new Object();
  private int taken;

  private final Map<Integer, Result> waiting = new HashMap<>();
  private boolean merging = true;
  private int merged;

  private long bytesMerged;
  private int unitsRead;
  private int unitsDamaged;
  private @Nullable UnreadableFileException firstDamage;

  /** Hears how many bytes of debug information are done. */
  public interface Listener {
    void progress(long done, long total);
  }

  private record Result(
      long size,
      @Nullable UnitTable table,
      AddressRanges claimed,
      @Nullable UnreadableFileException damage) {}

  /**
   * Prepares a build from the symbols of all images and the debug information of one.
   *
   * @param wanted the sorted offsets that a partial index must answer; null for the whole index
   */
  public IndexBuild(List<Image> images, @Nullable Image debugImage, long @Nullable [] wanted) {
    this.images = images;
    this.debugImage = debugImage;
    this.wanted = wanted;
    this.unresolved = wanted;
    this.merger = new UnitMerger(writer, wanted);
  }

  /** The index's bytes. Damage to symbol tables is thrown; damaged units are skipped. */
  public ByteBuffer run(Companions companions, Listener listener, String key) {
    try (DebugInfo info = debugImage == null ? null : debugImage.debugInfo(companions)) {
      if (info == null || debugImage == null) {
        writeSymbols();
        return writer.finish(key, "");
      }
      if (info.describesFoldedFunctions()) {
        merger.keepFoldedFunctions();
      }
      long base = baseOf(debugImage, images.get(0));
      if (wanted != null) {
        info.restrictTo(Arrays.stream(wanted).map(offset -> base + offset).sorted().toArray());
      }
      try {
        new Pass(info, base, listener).runOnAllThreads();
      } finally {
        listener.progress(1, 1);
      }
      merger.finish();
      return writer.finish(key, info.source());
    }
  }

  /**
   * The address in an image that stands for the load base of its binary. That is the binary's own
   * if both have their code at one place: patchelf puts new pages in front of an executable, and
   * the debug file knows nothing of them.
   */
  public static long baseOf(Image image, Image binary) {
    long end = endOfCode(image);
    return end != 0 && end == endOfCode(binary) ? binary.loadBase() : image.loadBase();
  }

  private static long endOfCode(Image image) {
    long end = 0;
    for (Segment segment : image.segments()) {
      end = segment.executable() ? segment.address() + segment.size() : end;
    }
    return end;
  }

  /** One line on the units that were skipped, if any were. */
  public List<String> damage() {
    if (firstDamage == null) {
      return List.of();
    }
    String skipped = unitsDamaged == 1 ? "that part" : unitsDamaged + " parts";
    return List.of(
        firstDamage.getMessage()
            + "; "
            + (debugInfoLost()
                ? "no lines could be read"
                : skipped + " of the debug information had to be skipped"));
  }

  public boolean debugInfoLost() {
    return unitsDamaged > 0 && unitsRead == 0;
  }

  private void writeSymbols() {
    SymbolCollector.of(images, wanted).writeTo(writer);
  }

  private final class Pass implements Runnable {
    private final DebugInfo info;
    private final long base;
    private final Listener listener;
    private final long size;

    Pass(DebugInfo info, long base, Listener listener) {
      this.info = info;
      this.base = base;
      this.listener = listener;
      this.size = info.size();
    }

    void runOnAllThreads() {
      Runtime runtime = Runtime.getRuntime();
      long threads =
          Math.min(
              Math.min(MAX_THREADS, runtime.availableProcessors()),
              Math.min(1 + size / BYTES_PER_THREAD, runtime.maxMemory() / HEAP_PER_THREAD));
      List<Worker> workers = new ArrayList<>();
      for (int i = 1; i < threads; i++) {
        workers.add(new Worker(this));
        workers.get(i - 1).start();
      }
      try {
        // The workers read units meanwhile. Their results are merged afterwards, as that needs the
        // writer too.
        writeSymbols();
        mergeWhatIsReady();
        run();
      } catch (RuntimeException | Error e) {
        stop();
        throw e;
      } finally {
        workers.forEach(Worker::await);
      }
      workers.forEach(Worker::rethrow);
    }

    void stop() {
      stopped = true;
      ahead.release(MAX_THREADS);
    }

    @Override
    public void run() {
      while (true) {
        ahead.acquireUninterruptibly();
        int sequence;
        DebugInfo.Unit unit = null;
        Result result = null;
        synchronized (taking) {
          try {
            unit = stopped ? null : info.next();
          } catch (UnreadableFileException e) {
            result = new Result(0, null, EVERYTHING, e);
          }
          if (unit == null) {
            stop();
          }
          sequence = unit != null || result != null ? taken++ : -1;
        }
        result = unit != null ? read(unit) : result;
        if (result == null) {
          return;
        }
        deliver(sequence, result);
      }
    }

    private Result read(DebugInfo.Unit unit) {
      try {
        long[] ranges = unit.ranges();
        for (int i = 0; ranges != null && i < ranges.length; i++) {
          ranges[i] -= base;
        }
        if (ranges != null && !holdsUnresolved(ranges)) {
          return new Result(unit.size(), null, EVERYTHING, null);
        }
        UnitTable table = new UnitTable(base);
        unit.read(table);
        table.sort();
        return new Result(
            unit.size(), table, ranges == null ? EVERYTHING : AddressRanges.of(ranges), null);
      } catch (UnreadableFileException e) {
        return new Result(unit.size(), null, EVERYTHING, e);
      }
    }

    private boolean holdsUnresolved(long[] ranges) {
      long[] offsets = unresolved;
      return offsets == null ? ranges.length > 0 : Order.anyWithin(offsets, ranges);
    }

    private void deliver(int sequence, Result result) {
      synchronized (waiting) {
        waiting.put(sequence, result);
        if (merging) {
          return;
        }
        merging = true;
      }
      mergeWhatIsReady();
    }

    /** Run by the one thread that has set {@code merging}. */
    private void mergeWhatIsReady() {
      while (true) {
        Result result;
        synchronized (waiting) {
          result = waiting.remove(merged);
          if (result == null) {
            merging = false;
            return;
          }
          merged++;
        }
        merge(result);
        ahead.release();
      }
    }

    private void merge(Result result) {
      long[] offsets = unresolved;
      if (offsets != null && offsets.length == 0) {
        return;
      }
      if (result.table() != null) {
        unitsRead++;
        merger.merge(result.table(), result.claimed());
        dropResolved(offsets);
      } else if (result.damage() != null && unitsDamaged++ == 0) {
        firstDamage = result.damage();
      }
      bytesMerged += result.size();
      listener.progress(Math.min(bytesMerged, size - 1), size);
    }

    private void dropResolved(long @Nullable [] offsets) {
      if (offsets != null) {
        LongList open = new LongList();
        for (long offset : offsets) {
          if (!merger.isResolved(offset)) {
            open.add(offset);
          }
        }
        unresolved = open.toArray();
        if (open.size() == 0) {
          stop();
        }
      }
    }
  }

  /**
   * A thread that hands its failure to the caller, and not to the application's uncaught exception
   * handler.
   */
  private static final class Worker extends Thread {
    private final Pass pass;
    private final Semaphore done = new Semaphore(0);
    private @Nullable Throwable failure;

    Worker(Pass pass) {
      super("stackdecoder-index");
      this.pass = pass;
      setDaemon(true);
    }

    @Override
    public void run() {
      try {
        pass.run();
      } catch (RuntimeException | Error e) {
        failure = e;
        pass.stop();
      } finally {
        done.release();
      }
    }

    void await() {
      done.acquireUninterruptibly();
    }

    void rethrow() {
      if (failure instanceof RuntimeException e) {
        throw e;
      } else if (failure instanceof Error e) {
        throw e;
      }
    }
  }
}
