package dev.stackdecoder.report.internal.resolve;

import dev.stackdecoder.Identity;
import dev.stackdecoder.core.internal.match.Evidence;
import dev.stackdecoder.core.internal.match.Evidence.Addressing;
import dev.stackdecoder.report.internal.model.CrashLog;
import dev.stackdecoder.report.internal.model.LoadedModule;
import dev.stackdecoder.report.internal.model.LogFrame;
import dev.stackdecoder.report.internal.model.Mapping;
import dev.stackdecoder.report.internal.model.MemoryDump;
import dev.stackdecoder.report.internal.model.ModuleName;
import dev.stackdecoder.report.internal.model.Platform;
import dev.stackdecoder.report.internal.model.PrintedName;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers what a report says of one module. */
final class ModuleEvidence {
  private static final int MOST_STACK_POINTERS = 32;

  private ModuleEvidence() {}

  static Evidence of(
      CrashLog log,
      ModuleName module,
      List<LogFrame.Native> frames,
      Map<String, Identity> identities) {
    List<LoadedModule> loaded = log.modules().loaded(module);
    LoadedModule only = loaded.size() == 1 && loaded.get(0).startsAtBase() ? loaded.get(0) : null;
    List<Evidence.Mapped> mappings = new ArrayList<>();
    long imageSize = 0;
    for (Mapping mapping : only == null ? List.<Mapping>of() : only.mappings()) {
      long base = only == null ? 0 : only.start();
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
    Identity identity = module.identity();
    if (identity == null && loaded.size() == 1) {
      identity =
          identities.getOrDefault(loaded.get(0).path(), log.modules().identity(loaded.get(0)));
    }
    Platform platform = log.platform();
    return new Evidence(
        formats(platform.os()),
        platform.arch(),
        identity != null ? identity : identities.get(module.name()),
        module.addressing(),
        frames.stream().map(ModuleEvidence::site).toList(),
        only == null ? List.of() : stackPointers(log, only),
        code(log, module),
        mappings,
        imageSize,
        module.isVm() ? platform.vmInfo() : null,
        module.isVm() ? platform.version() : null);
  }

  private static List<Long> stackPointers(CrashLog log, LoadedModule module) {
    MemoryDump dump = log.machine().stack();
    String arch = log.platform().arch();
    List<Long> offsets = new ArrayList<>();
    if (dump != null && ("x86_64".equals(arch) || "aarch64".equals(arch))) {
      ByteBuffer words = ByteBuffer.wrap(dump.bytes()).order(ByteOrder.LITTLE_ENDIAN);
      while (words.remaining() >= Long.BYTES && offsets.size() < MOST_STACK_POINTERS) {
        long word = words.getLong();
        if (word >= module.start()
            && word < module.end()
            && module.mappings().stream()
                .anyMatch(mapping -> mapping.contains(word) && mapping.allows('x'))) {
          offsets.add(word - module.start());
        }
      }
    }
    return offsets;
  }

  private static List<String> formats(@Nullable String os) {
    return switch (os == null ? "" : os) {
      case "linux", "android", "solaris", "bsd" -> List.of("elf");
      case "macos", "ios" -> List.of("macho");
      case "windows" -> List.of("pe", "pdb");
      default -> List.of();
    };
  }

  private static Evidence.Site site(LogFrame.Native frame) {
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
  private static Evidence.@Nullable Code code(CrashLog log, ModuleName module) {
    MemoryDump dump = log.machine().instructions();
    if (dump != null && module.addressing() == Addressing.ABSOLUTE) {
      return new Evidence.Code(dump.start(), dump.bytes());
    }
    Long base = log.modules().base(module);
    if (dump == null
        || base == null
        || log.stack().isEmpty()
        || !(log.stack().get(0) instanceof LogFrame.Native top)
        || !module.equals(top.module())) {
      return null;
    }
    long distance = base + top.address() - dump.start();
    return distance >= 0 && distance <= 4096
        ? new Evidence.Code(dump.start() - base, dump.bytes())
        : null;
  }
}
