package dev.stackdecoder.report.internal.parse;

import dev.stackdecoder.core.internal.match.Evidence.Addressing;
import dev.stackdecoder.report.internal.model.CrashLog;
import dev.stackdecoder.report.internal.model.Failure;
import dev.stackdecoder.report.internal.model.LogFrame;
import dev.stackdecoder.report.internal.model.LogText;
import dev.stackdecoder.report.internal.model.LogText.Line;
import dev.stackdecoder.report.internal.model.MachineState;
import dev.stackdecoder.report.internal.model.ModuleMap;
import dev.stackdecoder.report.internal.model.ModuleName;
import dev.stackdecoder.report.internal.model.Platform;
import dev.stackdecoder.report.internal.model.Remarks;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a Native Image dump. Old versions print the stack three times, each with more
 * detail; the last attempt that has frames counts. No version names the executable or its base.
 */
final class NativeImageDump {
  private static final ModuleName IMAGE =
      new ModuleName("native-image", null, null, Addressing.ABSOLUTE);
  private static final int MAX_REGISTERS = 64;

  private enum Section {
    OTHER,
    REGISTERS,
    INSTRUCTIONS,
    STACK_DUMP,
    FRAMES
  }

  private final LogText text;
  private final FrameTally tally;
  private final Map<String, Long> registers = new LinkedHashMap<>();
  private final HexDump instructions = new HexDump();
  private final HexDump stackDump = new HexDump();
  private final List<LogFrame> callSites = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private List<LogFrame> stack = new ArrayList<>();
  private Section section = Section.FRAMES;
  private boolean newAttempt;
  private boolean whole;
  private @Nullable Long topAddress;
  private @Nullable String banner;
  private @Nullable String siginfo;
  private @Nullable String fatalError;
  private @Nullable String version;
  private @Nullable String platform;

  NativeImageDump(LogText text) {
    this.text = text;
    this.tally = new FrameTally(text.name());
  }

  CrashLog read() {
    for (Line line = text.firstLine(); line != null; line = text.after(line)) {
      String content = line.content();
      if (content.contains("SegfaultHandler caught") && !stack.isEmpty()) {
        notes.add("The text holds more than one crash. Only the first was read.");
        break;
      }
      if (!content.isEmpty() && !readInSection(line)) {
        readFact(content);
      }
    }
    return result();
  }

  private boolean readInSection(Line line) {
    return switch (section) {
      case FRAMES -> readFrame(line);
      case REGISTERS -> readRegister(line.content());
      case INSTRUCTIONS -> !line.isUnfinished() && instructions.add(line.content(), false);
      case STACK_DUMP -> !line.isUnfinished() && stackDump.add(line.content(), false);
      case OTHER -> false;
    };
  }

  private void readFact(String line) {
    String lower = line.toLowerCase(Locale.ROOT);
    if (lower.startsWith("general purpose register")) {
      section = Section.REGISTERS;
    } else if (lower.startsWith("printing instructions")) {
      section = Section.INSTRUCTIONS;
    } else if (lower.startsWith("top of stack") || lower.startsWith("raw stacktrace")) {
      section = Section.STACK_DUMP;
    } else if (lower.startsWith("stacktrace for the failing thread")
        || lower.startsWith("stacktrace stage")
        || lower.startsWith("full stacktrace")) {
      section = Section.FRAMES;
      newAttempt = true;
    } else if (line.contains("SegfaultHandler caught")) {
      banner = line;
    } else if (line.startsWith("siginfo:")) {
      siginfo = line;
    } else if (line.startsWith("Fatal error") && fatalError == null) {
      fatalError = LogText.unicode(line);
    } else if (line.startsWith("Version: ")) {
      version = LogText.unicode(Words.after(line, "Version: "));
    } else if (line.startsWith("Platform: ")) {
      platform = Words.after(lower, "platform: ");
    } else if (line.endsWith(":") && !stack.isEmpty()) {
      section = Section.OTHER;
    }
    whole |= line.contains("-InstallSegfaultHandler") || lower.startsWith("heap chunks");
  }

  private boolean readRegister(String line) {
    List<String> words = Words.split(line, 3);
    Long value = words.size() < 2 || words.get(1).length() < 16 ? null : Words.hex(words.get(1));
    if (value == null || words.get(0).length() > 4 || registers.size() >= MAX_REGISTERS) {
      return false;
    }
    registers.putIfAbsent(words.get(0).toLowerCase(Locale.ROOT), value);
    return true;
  }

  /** {@code A SP 0x... IP 0x... size=32 pkg.Class.method(Class.java:12)}, and older forms. */
  private boolean readFrame(Line line) {
    String content = line.content();
    boolean typed = content.length() > 1 && content.charAt(1) <= ' ';
    List<String> words = Words.split(typed ? content.substring(1) : content, 5);
    if (words.size() < 4 || !words.get(0).endsWith("SP") || !words.get(2).endsWith("IP")) {
      return false;
    }
    Long address = words.get(3).length() < 16 ? null : Words.hex(words.get(3));
    if (address == null) {
      return false;
    }
    if (newAttempt) {
      stack = new ArrayList<>();
      newAttempt = false;
    }
    topAddress = stack.isEmpty() ? address : topAddress;
    String rest = words.size() == 5 ? words.get(4) : "";
    int ours = content.indexOf(Remarks.ARROW);
    rest =
        ours < 0 ? rest : rest.substring(0, Math.max(0, rest.length() - content.length() + ours));
    int answer =
        line.contentStart() + (ours < 0 ? content : content.substring(0, ours).trim()).length();
    var place = new LogFrame.Place(line.start(), line.contentStart(), answer);
    String type = typed ? content.substring(0, 1) : "A";
    int open = rest.indexOf('(');
    LogFrame frame =
        open < 0
            ? null
            : JavaFrameText.ofStackTrace(
                type, rest.substring(rest.lastIndexOf(' ', open) + 1).trim(), place);
    boolean returnAddress = !address.equals(pc()) && (pc() != null || !address.equals(topAddress));
    if (frame == null) {
      frame = new LogFrame.Native(typed ? type : "C", IMAGE, address, returnAddress, null, place);
    } else if (returnAddress && type.equals("A")) {
      callSites.add(new LogFrame.Native(type, IMAGE, address, true, null, null));
    }
    tally.count(frame);
    return stack.add(frame);
  }

  private @Nullable Long pc() {
    return registers.containsKey("rip") ? registers.get("rip") : registers.get("pc");
  }

  private CrashLog result() {
    Long pc = pc();
    if (pc != null && banner != null && !pc.equals(topAddress)) {
      stack.add(0, new LogFrame.Native("C", pc < 4096 ? null : IMAGE, pc, false, null, null));
    }
    boolean needsImage = stack.stream().anyMatch(frame -> frame instanceof LogFrame.Native);
    Long sp = registers.containsKey("rsp") ? registers.get("rsp") : registers.get("sp");
    return new CrashLog(
        "native-image",
        text,
        platform(),
        failure(),
        null,
        stack.isEmpty() || banner == null ? null : stack.get(0),
        stack,
        // Frames that have their names are still evidence: a call precedes each.
        needsImage ? callSites : List.of(),
        new MachineState(pc, sp, registers, stackDump.result(), instructions.result(), null),
        new ModuleMap(List.of(), List.of(), List.of(), null),
        List.of(),
        !whole,
        notes);
  }

  private Platform platform() {
    String os = platform == null ? null : Words.between("/" + platform, "/", "/");
    String arch = registers.containsKey("r29") ? "aarch64" : null;
    if (registers.containsKey("rip") || (platform != null && platform.endsWith("amd64"))) {
      arch = "x86_64";
    } else if (platform != null && platform.endsWith("aarch64")) {
      arch = "aarch64";
    }
    String build =
        version == null ? null : Words.between(" " + version.replace(',', ' ') + " ", " ", " ");
    int major = build == null ? 0 : Words.smallNumber(build, 0, 0);
    return new Platform(
        "darwin".equals(os) ? "macos" : os,
        arch,
        "GraalVM Native Image",
        major,
        major == 0 ? null : build,
        null);
  }

  private @Nullable Failure failure() {
    if (banner == null) {
      return fatalError == null
          ? null
          : new Failure(Failure.Kind.INTERNAL_ERROR, null, null, fatalError, null, null);
    }
    String details = siginfo == null ? banner : siginfo;
    Long number = Words.decimalAfter(details, siginfo == null ? "signal " : "si_signo: ");
    String name = number == null ? "SIGSEGV" : Signals.name(number.intValue());
    Long address = Words.hexAfter(details, "si_addr: 0x");
    if (details.contains("ExceptionCode")) {
      name = details.contains("-1073741819") ? "EXCEPTION_ACCESS_VIOLATION" : null;
      address = Words.hexAfter(details, "address 0x");
    }
    return new Failure(
        Failure.Kind.SIGNAL, name, null, null, new Failure.Fault(null, address, null), null);
  }
}
