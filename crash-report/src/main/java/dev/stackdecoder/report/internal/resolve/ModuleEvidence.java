package dev.stackdecoder.report.internal.resolve;

import dev.stackdecoder.core.internal.match.Evidence;
import dev.stackdecoder.core.internal.match.Evidence.Addressing;
import dev.stackdecoder.internal.Cpu;
import dev.stackdecoder.report.internal.model.Crash;
import dev.stackdecoder.report.internal.model.LoadedModule;
import dev.stackdecoder.report.internal.model.Mapping;
import dev.stackdecoder.report.internal.model.MemoryDump;
import dev.stackdecoder.report.internal.model.ModuleName;
import dev.stackdecoder.report.internal.model.Platform;
import dev.stackdecoder.report.internal.model.PrintedName;
import dev.stackdecoder.report.internal.model.StackFrame;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers what a report says of one module. */
public final class ModuleEvidence {
  private static final int MAX_STACK_POINTERS = 32;

  /** More than HotSpot dumps. */
  private static final int STACK_BYTES = 1024;

  private ModuleEvidence() {}

  public static Evidence of(Crash crash, ModuleName module, List<StackFrame.Native> frames) {
    List<LoadedModule> loaded = crash.modules().loaded(module);
    LoadedModule only = loaded.size() == 1 && loaded.get(0).startsAtBase() ? loaded.get(0) : null;
    List<Evidence.Mapped> mappings = new ArrayList<>();
    long imageSize = 0;
    long base = only == null ? 0 : only.start();
    for (Mapping mapping : only == null ? List.<Mapping>of() : only.mappings()) {
      if (mapping.permissions() == null) {
        imageSize = mapping.end() - base;
      } else {
        mappings.add(
            new Evidence.Mapped(
                mapping.start() - base,
                mapping.end() - base,
                mapping.fileOffset(),
                mapping.allows('x'),
                mapping.allows('w')));
      }
    }
    Platform platform = crash.platform();
    return new Evidence(
        platform.os(),
        platform.cpu(),
        crash.modules().identity(module),
        module.addressing(),
        crash.modules().base(module),
        frames.stream().map(ModuleEvidence::site).toList(),
        only == null ? List.of() : stackPointers(crash, only),
        code(crash, module),
        mappings,
        imageSize,
        module.isVm() ? platform.vmInfo() : null,
        module.isVm() ? platform.version() : null);
  }

  private static List<Long> stackPointers(Crash crash, LoadedModule module) {
    Long sp = crash.machine().sp();
    Cpu cpu = crash.platform().cpu();
    List<Long> offsets = new ArrayList<>();
    if (sp == null || (cpu != Cpu.X86_64 && cpu != Cpu.AARCH64)) {
      return offsets;
    }
    for (int at = 0;
        at < STACK_BYTES && offsets.size() < MAX_STACK_POINTERS;
        at += cpu.wordSize()) {
      Long word = cpu.pointerAt(crash.memory(), sp + at);
      if (word != null
          && module.mappings().stream()
              .anyMatch(mapping -> mapping.contains(word) && mapping.allows('x'))) {
        offsets.add(word - module.start());
      }
    }
    return offsets;
  }

  private static Evidence.Site site(StackFrame.Native frame) {
    PrintedName printed = frame.printed();
    return printed != null && printed.isEvidence()
        ? new Evidence.Site(
            frame.address(),
            frame.returnAddress(),
            printed.name(),
            frame.address() - printed.offset())
        : new Evidence.Site(frame.address(), frame.returnAddress(), null, 0);
  }

  /** The dump of instructions, if it surrounds the top frame and that lies in this module. */
  private static Evidence.@Nullable Code code(Crash crash, ModuleName module) {
    MemoryDump dump = crash.machine().instructions();
    if (dump != null && module.addressing() == Addressing.ABSOLUTE) {
      return new Evidence.Code(dump.start(), dump.bytes(), false);
    }
    Long base = crash.modules().base(module);
    if (dump == null
        || base == null
        || crash.stack().isEmpty()
        || !(crash.stack().get(0) instanceof StackFrame.Native top)
        || !module.equals(top.module())) {
      return null;
    }
    long distance = base + top.address() - dump.start();
    return distance >= 0 && distance <= 4096
        ? new Evidence.Code(dump.start() - base, dump.bytes(), false)
        : null;
  }
}
