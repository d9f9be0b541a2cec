package dev.stackdecoder.report.internal.classes;

import dev.stackdecoder.report.internal.model.LogFrame;
import dev.stackdecoder.report.internal.model.Platform;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives interpreted Java frames their source lines. A class file is used only if it fits every
 * frame of its class: the method is there, an instruction starts at the index, and a call there
 * names the method of the frame above.
 */
public final class JavaLines {
  public static final int MAX_CLASSES = 1_000;

  /** What the VM itself calls in the middle of any instruction. */
  private static final Set<String> UPCALLS = Set.of("<clinit>", "loadClass");

  private final Map<LogFrame, LogFrame> withLines = new HashMap<>();

  private record Use(LogFrame.Java frame, LogFrame.@Nullable Java callee) {}

  /**
   * Looks for the classes of these frames.
   *
   * @param classPath that of the crashed process
   * @param symbolPaths further folders and jars, which may hold several versions of a class
   */
  public JavaLines(
      List<LogFrame> stack,
      List<LogFrame> otherFrames,
      List<Path> classPath,
      List<Path> symbolPaths,
      Platform platform) {
    Map<String, List<Use>> uses = new HashMap<>();
    LogFrame above = null;
    for (LogFrame frame : stack) {
      note(uses, frame, above instanceof LogFrame.Java callee ? callee : null);
      above = frame;
    }
    for (LogFrame frame : otherFrames) {
      note(uses, frame, null);
    }
    var onClassPath = ClassFinder.find(uses.keySet(), classPath, platform, true);
    var given = ClassFinder.find(uses.keySet(), symbolPaths, platform, false);
    uses.forEach(
        (name, itsUses) -> {
          List<ClassFile> files = new ArrayList<>(onClassPath.getOrDefault(name, List.of()));
          files.addAll(given.getOrDefault(name, List.of()));
          files.removeIf(file -> !itsUses.stream().allMatch(use -> fits(file, use)));
          itsUses.forEach(use -> addLine(use.frame(), files));
        });
  }

  /** The frame with its file and line, or itself. */
  public LogFrame withLine(LogFrame frame) {
    return withLines.getOrDefault(frame, frame);
  }

  private static void note(
      Map<String, List<Use>> uses, LogFrame frame, LogFrame.@Nullable Java callee) {
    if (frame instanceof LogFrame.Java java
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
    LogFrame.Java callee = use.callee();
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
  private void addLine(LogFrame.Java frame, List<ClassFile> files) {
    LogFrame.Java agreed = null;
    for (ClassFile file : files) {
      ClassFile.Method method = method(file, frame);
      var row = method == null ? null : method.lineByStart.floorEntry(frame.bci());
      if (row != null && file.sourceFile() != null) {
        LogFrame.Java answer = frame.at(file.sourceFile(), row.getValue());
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

  private static ClassFile.@Nullable Method method(ClassFile file, LogFrame.Java frame) {
    return file.method(frame.method(), String.valueOf(frame.descriptor()));
  }
}
