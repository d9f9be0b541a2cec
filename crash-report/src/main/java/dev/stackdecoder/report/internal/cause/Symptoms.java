package dev.stackdecoder.report.internal.cause;

import static java.util.Objects.requireNonNullElse;

import dev.stackdecoder.internal.FrameText;
import dev.stackdecoder.internal.Os;
import dev.stackdecoder.report.internal.explain.CallSite;
import dev.stackdecoder.report.internal.explain.FaultMeaning;
import dev.stackdecoder.report.internal.explain.NameList;
import dev.stackdecoder.report.internal.explain.ShortNames;
import dev.stackdecoder.report.internal.explain.ShortStack;
import dev.stackdecoder.report.internal.explain.Signature;
import dev.stackdecoder.report.internal.model.BadJump;
import dev.stackdecoder.report.internal.model.Crash;
import dev.stackdecoder.report.internal.model.Failure;
import dev.stackdecoder.report.internal.model.Mapping;
import dev.stackdecoder.report.internal.model.ModuleName;
import dev.stackdecoder.report.internal.model.StackFrame;
import dev.stackdecoder.report.internal.model.ThreadLabel;
import dev.stackdecoder.report.internal.model.Topic;
import dev.stackdecoder.report.internal.resolve.Advice;
import dev.stackdecoder.report.internal.resolve.ReportFrame;
import dev.stackdecoder.report.internal.resolve.ResolvedReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A resolved crash, arranged for the questions that rules ask. */
final class Symptoms {
  /** Java frames further down say little about the call that failed. */
  private static final int NEAR_JAVA_FRAMES = 4;

  final ResolvedReport report;
  final Crash crash;
  final Failure failure;
  final ThreadLabel thread;

  /** The frames above the innermost Java frame: native code, and the VM's stubs. */
  final List<ReportFrame> nativeFrames = new ArrayList<>();

  /** The innermost Java frames. */
  final List<StackFrame.Java> javaFrames = new ArrayList<>();

  /** The short names of those native frames that have one, inlined calls too. */
  private final List<String> functions = new ArrayList<>();

  Symptoms(ResolvedReport report) {
    this.report = report;
    this.crash = report.crash();
    this.failure = requireNonNullElse(crash.failure(), Failure.of(Failure.Kind.SIGNAL, null, null));
    this.thread = crash.crashedThread().label();
    // Apple's reports show Java frames as bare addresses. The native frames that count end there.
    boolean bareJavaFrames =
        os() == Os.MACOS
            && crash.modules().vmPath() != null
            && report.frames().stream()
                .noneMatch(frame -> frame.frame() instanceof StackFrame.Java);
    for (ReportFrame frame : Signature.topFrames(report)) {
      if (bareJavaFrames
          && frame.frame() instanceof StackFrame.Native code
          && code.module() == null
          && code.returnAddress()) {
        break;
      } else if (frame.frame() instanceof StackFrame.Java java) {
        if (javaFrames.size() < NEAR_JAVA_FRAMES) {
          javaFrames.add(java);
        }
      } else if (javaFrames.isEmpty()) {
        nativeFrames.add(frame);
        frame.inlines().forEach(call -> functions.add(shortName(call.function())));
        functions.add(function(frame));
      }
    }
  }

  /** Empty if it has no name. */
  static String function(ReportFrame frame) {
    return frame.frame() instanceof StackFrame.Stub stub
        ? stub.name()
        : shortName(frame.bestName());
  }

  private static String shortName(@Nullable String name) {
    return name == null ? "" : Signature.withoutVariant(ShortNames.ofFunction(name));
  }

  /** The signal or exception; empty if there is none. */
  String signal() {
    return failure.kind() == Failure.Kind.SIGNAL ? requireNonNullElse(failure.name(), "") : "";
  }

  String message() {
    return requireNonNullElse(failure.message(), "");
  }

  String code() {
    return failure.fault() == null ? "" : requireNonNullElse(failure.fault().code(), "");
  }

  String threadName() {
    return requireNonNullElse(thread.name(), "");
  }

  /** Whether the processor refused a memory access, other than at the end of the stack. */
  boolean isBadAccess() {
    return FaultMeaning.MEMORY_FAULTS.contains(signal())
        && !isSent()
        && !FaultMeaning.isStackOverflow(crash);
  }

  /** A bad access through a wrong pointer. Outside macOS, SIGBUS means a mapped file instead. */
  boolean isBadPointer() {
    return isBadAccess()
        && (!signal().equals("SIGBUS") || os() == Os.MACOS)
        && !signal().contains("IN_PAGE");
  }

  /** Whether the address was valid, but the file or memory behind it could not supply the data. */
  boolean isUnbacked() {
    return isBadAccess()
        && !isBadPointer()
        && !code().equals("BUS_ADRALN")
        && (address() != -1 || (failure.fault() == null && os() == Os.LINUX));
  }

  boolean isSent() {
    return failure.fault() != null && failure.fault().isSent();
  }

  boolean isOutOfMemory() {
    return failure.kind() == Failure.Kind.OUT_OF_MEMORY;
  }

  /** The address that could not be used; -1 if it is unknown. */
  long address() {
    Long address = failure.fault() == null ? null : failure.fault().address();
    return address == null || FaultMeaning.isGeneralProtectionFault(crash) ? -1 : address;
  }

  boolean isNearNull() {
    return address() >= 0 && address() < BadJump.NEAR_NULL;
  }

  boolean isBadJump() {
    return failure.fault() != null && "executing".equals(failure.fault().access());
  }

  /** The faulting access in a sentence. */
  String access() {
    String meaning = FaultMeaning.of(crash);
    if (address() < 0 || isBadJump()) {
      if (meaning == null) {
        return "";
      }
      return isBadJump()
          ? "It jumped to " + FrameText.hex(address()) + ", where no code is"
          : "The pointer was garbage, as freed memory gives";
    }
    return "It used the address "
        + FrameText.hex(address())
        + (meaning == null ? "" : ", " + meaning.split(";", -1)[0]);
  }

  Os os() {
    return crash.platform().os();
  }

  long number(Topic topic) {
    return crash.number(topic);
  }

  /** The first function above the Java frames that a list has. */
  @Nullable String find(NameList names) {
    return functions.stream().filter(names::contains).findFirst().orElse(null);
  }

  /** Whether a function is above the Java frames. */
  boolean has(String function) {
    return functions.contains(function);
  }

  /** The function in which the thread stopped; empty if it is unknown, or is Java code. */
  String topFunction() {
    return nativeFrames.isEmpty() ? "" : function(nativeFrames.get(0));
  }

  /** Where the thread stopped, for a sentence. */
  String top() {
    return report.frames().isEmpty()
        ? "unknown code"
        : ShortStack.innermost(report.frames().get(0));
  }

  /** Whether the thread stopped in the VM's own library. */
  boolean isInVm() {
    ModuleName module = nativeFrames.isEmpty() ? null : nativeFrames.get(0).moduleName();
    return module != null && module.isVm();
  }

  /** The innermost frame in a library that is neither the JDK's nor the system's. */
  @Nullable ReportFrame applicationFrame() {
    for (ReportFrame frame : nativeFrames) {
      ModuleName module = frame.moduleName();
      // A library may bring its own copy of the C or C++ runtime.
      if (module != null
          && Advice.owner(crash, module) == Advice.Owner.APPLICATION
          && !NameList.GENERIC.contains(libraryKey(frame))) {
        return frame;
      }
    }
    return null;
  }

  /** The innermost library with a trait of {@code libraries.txt} among the native frames. */
  @Nullable Library nativeLibrary(String trait) {
    return first(nativeFrames.stream().map(Symptoms::libraryKey), trait);
  }

  /** The same among the innermost Java frames. */
  @Nullable Library javaLibrary(String trait) {
    return first(javaFrames.stream().map(Symptoms::method), trait);
  }

  static String libraryKey(ReportFrame frame) {
    String module = frame.module();
    return module == null ? function(frame) : module.toLowerCase(Locale.ROOT);
  }

  private static @Nullable Library first(Stream<String> names, String trait) {
    return names
        .map(Library::of)
        .filter(library -> library != null && library.traits().contains(trait))
        .findFirst()
        .orElse(null);
  }

  static String method(StackFrame.Java frame) {
    return frame.className() + "." + frame.method();
  }

  /** The innermost Java method; empty if there is none. */
  String javaMethod() {
    return javaFrames.isEmpty() ? "" : method(javaFrames.get(0));
  }

  /** The user's own innermost Java code, for a sentence. */
  String yourCode() {
    CallSite site = CallSite.of(report);
    StackFrame.Java own = site == null ? null : site.applicationFrame();
    return own == null ? "the calling code" : ShortStack.method(own);
  }

  /** The value of the last JVM option that starts so; null if there is none. */
  @Nullable String option(String start) {
    String value = null;
    for (String word : crash.text(Topic.ARGUMENTS).split(" ", -1)) {
      value = word.startsWith(start) ? word.substring(start.length()) : value;
    }
    return value;
  }

  /** The file names of the loaded libraries that are neither the JDK's nor the system's. */
  List<String> thirdPartyLibraries() {
    return crash.modules().mappings().stream()
        .filter(
            mapping -> mapping.isFile() && (mapping.permissions() == null || mapping.allows('x')))
        .map(Mapping::path)
        .distinct()
        .filter(
            path ->
                Advice.owner(crash, path) == Advice.Owner.APPLICATION
                    && !path.matches("(?i).*[/\\\\]javaw?(\\.exe)?"))
        .map(FrameText::fileName)
        .toList();
  }

  /** The advice to update the JDK. */
  String updateJdk() {
    int major = crash.platform().major();
    String version = crash.platform().version();
    int supported =
        Stream.of(8, 11, 17, 21, 25).filter(each -> each >= major).findFirst().orElse(major);
    if (major > 0 && supported != major) {
      return "Try the latest update of JDK "
          + supported
          + " or later; JDK "
          + major
          + " gets no more fixes";
    }
    return "Try the latest update of "
        + (major > 0 ? "JDK " + major : "your JDK")
        + (version == null ? "" : "; this is " + version);
  }

  /** A word of a command, safe to paste into a shell. */
  static String quoted(String word) {
    return word.matches("[\\w.,:/=+-]*") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
