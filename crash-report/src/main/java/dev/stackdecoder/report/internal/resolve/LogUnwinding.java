package dev.stackdecoder.report.internal.resolve;

import dev.stackdecoder.core.internal.Engine;
import dev.stackdecoder.core.internal.ModuleFiles;
import dev.stackdecoder.core.internal.StackWalk;
import dev.stackdecoder.internal.FrameText;
import dev.stackdecoder.report.internal.model.CrashLog;
import dev.stackdecoder.report.internal.model.LogFrame;
import dev.stackdecoder.report.internal.model.MemoryDump;
import dev.stackdecoder.report.internal.model.ModuleName;
import dev.stackdecoder.spi.Image;
import dev.stackdecoder.spi.Unwinder;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Unwinds the crashing thread from the registers and the stack dump in its report. */
final class LogUnwinding implements StackWalk.Modules, Unwinder.Memory {
  private final Engine engine;
  private final CrashLog log;
  private final ModuleFinder finder;
  private final long dumpStart;
  private final ByteBuffer dump;

  private final Map<ModuleName, Source> sources = new HashMap<>();

  private record Source(ModuleFiles files, long shift) {}

  private LogUnwinding(Engine engine, CrashLog log, ModuleFinder finder, MemoryDump stack) {
    this.engine = engine;
    this.log = log;
    this.finder = finder;
    this.dumpStart = stack.start();
    this.dump = ByteBuffer.wrap(stack.bytes()).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** The pc and the return addresses; none if the report is not one that can be unwound. */
  static List<Long> addresses(
      Engine engine, CrashLog log, ModuleFinder finder, List<String> notes) {
    CrashedThread thread = CrashedThread.of(log);
    MemoryDump stack = log.machine().stack();
    if (thread == null || stack == null) {
      return List.of();
    }
    LogUnwinding unwinding = new LogUnwinding(engine, log, finder, stack);
    StackWalk.Result result =
        StackWalk.from(thread.registers(), thread.badCall(), unwinding, unwinding);
    LogFrame.Native last =
        log.modules().frameAt(result.addresses().get(result.addresses().size() - 1), true);
    if (result.stopped() != null
        && last != null
        && last.module() != null
        && !hasPrintedCaller(log, last)) {
      notes.add(
          "Unwinding stopped at ["
              + last.module().name()
              + "+"
              + FrameText.hex(last.address())
              + "]: "
              + result.stopped()
              + ". Native frames may be missing below it.");
    }
    return result.addresses();
  }

  private static boolean hasPrintedCaller(CrashLog log, LogFrame.Native frame) {
    List<LogFrame> stack = log.stack();
    for (int i = 0; i + 1 < stack.size(); i++) {
      if (frame.samePlaceInCode(stack.get(i))) {
        return stack.get(i + 1) instanceof LogFrame.Native;
      }
    }
    return false;
  }

  @Override
  public @Nullable Long word(long address) {
    long offset = address - dumpStart;
    return offset < 0 || offset > dump.limit() - Long.BYTES ? null : dump.getLong((int) offset);
  }

  @Override
  public StackWalk.@Nullable Place placeOf(long address, boolean returnAddress)
      throws Unwinder.Stopped {
    LogFrame.Native frame = log.modules().frameAt(address, returnAddress);
    ModuleName module = frame == null ? null : frame.module();
    if (frame == null || module == null) {
      return null;
    }
    Source source = sources.get(module);
    if (source == null) {
      source = confirmed(finder.find(module, List.of(frame)));
      sources.put(module, source);
    }
    return new StackWalk.Place(source.files(), frame.address() + source.shift());
  }

  /** The tables of another build would invent frames. */
  private Source confirmed(Selection selection) throws Unwinder.Stopped {
    List<Selection.Checked> binaries =
        selection.files().stream()
            .filter(checked -> checked.file().has(Image.Content.CODE))
            .toList();
    if (!selection.isConfirmed() || binaries.isEmpty()) {
      throw new Unwinder.Stopped("that needs its binary, confirmed by the report");
    }
    Selection.Checked first = binaries.get(0);
    for (Selection.Checked other : binaries.subList(1, binaries.size())) {
      if (!isSameBuild(first, other)) {
        throw new Unwinder.Stopped("several builds fit the report equally well");
      }
    }
    return new Source(engine.module(first.file()), first.verdict().shift());
  }

  private static boolean isSameBuild(Selection.Checked one, Selection.Checked other) {
    Image image = one.file().image();
    return image.identity() != null
        ? image.identity().equals(other.file().image().identity())
        : one.file().contentHash().equals(other.file().contentHash());
  }
}
