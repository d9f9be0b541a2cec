package dev.stackdecoder.report.internal.classes;

import dev.stackdecoder.report.internal.classes.ClassFinder.Found;
import dev.stackdecoder.report.internal.model.Crash;
import dev.stackdecoder.report.internal.model.StackFrame;
import dev.stackdecoder.report.internal.model.ThreadStack;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives interpreted Java frames their source lines. A class file is used only if it fits every
 * frame of its class: the method is there, an instruction starts at the index, and a call there
 * names the method of the frame above. A jar that is another version gives no line at all.
 */
public final class JavaLines {
  public static final int MAX_CLASSES = 1_000;
  private static final int MAX_NOTES = 3;

  /** What the VM itself calls in the middle of any instruction. */
  private static final Set<String> UPCALLS = Set.of("<clinit>", "loadClass");

  private final Map<StackFrame, StackFrame> withLines = new HashMap<>();

  /** Why the classes of a folder or jar are not used. */
  private final Map<String, String> refused = new TreeMap<>();

  private record Use(StackFrame.Java frame, StackFrame.@Nullable Java callee) {}

  /**
   * Looks for the classes of a report's frames.
   *
   * @param classPath that of the crashed process
   * @param symbolPaths further folders and jars, which may hold several versions of a class
   * @param withOtherLibraries the jars whose native libraries were refused
   */
  public JavaLines(
      Crash crash, List<Path> classPath, List<Path> symbolPaths, Set<String> withOtherLibraries) {
    Map<String, List<Use>> uses = new HashMap<>();
    for (ThreadStack thread : crash.threads()) {
      StackFrame above = null;
      for (StackFrame frame : thread.frames()) {
        addUse(uses, frame, above instanceof StackFrame.Java callee ? callee : null);
        above = frame;
      }
    }
    for (StackFrame frame : crash.otherFrames()) {
      addUse(uses, frame, null);
    }
    var onClassPath = ClassFinder.find(uses.keySet(), classPath, crash.platform(), true);
    var given = ClassFinder.find(uses.keySet(), symbolPaths, crash.platform(), false);
    if (onClassPath.isEmpty() && given.isEmpty()) {
      return;
    }
    OtherVersions versions = new OtherVersions(crash, withOtherLibraries);
    Map<String, List<Found>> fitting = new HashMap<>();
    for (Map.Entry<String, List<Use>> entry : uses.entrySet()) {
      List<Found> files = new ArrayList<>();
      // An agent may have rewritten one class, so a misfit on the class path spares the others.
      keepFitting(
          onClassPath.getOrDefault(entry.getKey(), List.of()),
          entry.getValue(),
          false,
          versions,
          files);
      keepFitting(
          given.getOrDefault(entry.getKey(), List.of()), entry.getValue(), true, versions, files);
      fitting.put(entry.getKey(), files);
    }
    for (Map.Entry<String, List<Use>> entry : uses.entrySet()) {
      for (Use use : entry.getValue()) {
        addLine(use.frame(), fitting.getOrDefault(entry.getKey(), List.of()));
      }
    }
  }

  private void keepFitting(
      List<Found> found, List<Use> uses, boolean given, OtherVersions versions, List<Found> kept) {
    for (Found each : found) {
      boolean fits = true;
      for (Use use : uses) {
        fits = fits && fits(each.file(), use);
      }
      String reason = versions.against(each);
      if (reason != null) {
        refused.put(each.origin(), reason);
      } else if (fits) {
        kept.add(each);
      } else if (given) {
        refused.putIfAbsent(
            each.origin(), "its " + each.file().name() + " is not the class that ran");
      }
    }
  }

  /** A sentence on each of the first few folders and jars that were refused. */
  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    for (Map.Entry<String, String> entry : refused.entrySet()) {
      if (notes.size() < MAX_NOTES) {
        notes.add(
            "No Java lines were taken from " + entry.getKey() + ": " + entry.getValue() + ".");
      }
    }
    return notes;
  }

  /** The frame with its file and line, or itself. */
  public StackFrame withLine(StackFrame frame) {
    return withLines.getOrDefault(frame, frame);
  }

  private static void addUse(
      Map<String, List<Use>> uses, StackFrame frame, StackFrame.@Nullable Java callee) {
    if (frame instanceof StackFrame.Java java
        && java.bci() >= 0
        && (uses.size() < MAX_CLASSES || uses.containsKey(java.className()))) {
      uses.computeIfAbsent(java.className(), unused -> new ArrayList<>())
          .add(new Use(java, callee));
    }
  }

  private static boolean fits(ClassFile file, Use use) {
    ClassFile.Method method = method(file, use.frame());
    int bci = use.frame().bci();
    if (method == null || method.code.length == 0) {
      return method != null && bci == 0;
    }
    byte[] code = method.code;
    if (!Bytecode.startsInstruction(code, bci)) {
      return false;
    }
    StackFrame.Java callee = use.callee();
    if (callee == null
        || UPCALLS.contains(callee.method())
        || callee.className().startsWith("java.lang.invoke.")) {
      return true;
    }
    int opcode = code[bci] & 0xff;
    if (opcode < Bytecode.INVOKEVIRTUAL
        || opcode > Bytecode.INVOKEINTERFACE
        || bci + 2 >= code.length) {
      return false;
    }
    int constant = (code[bci + 1] & 0xff) << 8 | (code[bci + 2] & 0xff);
    return file.nameOf(constant).equals(callee.method())
        || file.ownerOf(constant).startsWith("java/lang/invoke/");
  }

  /** Versions of a class that fit equally well must agree. */
  private void addLine(StackFrame.Java frame, List<Found> files) {
    StackFrame.Java agreed = null;
    for (Found found : files) {
      ClassFile file = found.file();
      ClassFile.Method method = refused.containsKey(found.origin()) ? null : method(file, frame);
      var row = method == null ? null : method.lineByStart.floorEntry(frame.bci());
      if (row != null && file.sourceFile() != null) {
        StackFrame.Java answer = frame.at(file.sourceFile(), row.getValue());
        if (agreed != null && !agreed.equals(answer)) {
          return;
        }
        agreed = answer;
      }
    }
    if (agreed != null) {
      withLines.put(frame, agreed);
    }
  }

  private static ClassFile.@Nullable Method method(ClassFile file, StackFrame.Java frame) {
    return file.method(frame.method(), String.valueOf(frame.descriptor()));
  }
}
