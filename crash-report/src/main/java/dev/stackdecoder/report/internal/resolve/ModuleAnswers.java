package dev.stackdecoder.report.internal.resolve;

import dev.stackdecoder.Frame;
import dev.stackdecoder.Identity;
import dev.stackdecoder.Status;
import dev.stackdecoder.UnreadableFileException;
import dev.stackdecoder.core.internal.Engine;
import dev.stackdecoder.core.internal.ModuleDecoder;
import dev.stackdecoder.core.internal.match.CallSites;
import dev.stackdecoder.core.internal.match.Match;
import dev.stackdecoder.internal.Cpu;
import dev.stackdecoder.internal.DecodedFrame;
import dev.stackdecoder.internal.FrameText;
import dev.stackdecoder.internal.Reason;
import dev.stackdecoder.internal.Remedy;
import dev.stackdecoder.report.internal.model.Crash;
import dev.stackdecoder.report.internal.model.ModuleName;
import dev.stackdecoder.report.internal.model.PrintedName;
import dev.stackdecoder.report.internal.model.StackFrame;
import dev.stackdecoder.report.internal.resolve.Selection.Checked;
import dev.stackdecoder.spi.Image;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Looks the frames of one module up in its files. Files that fit equally well must agree. */
final class ModuleAnswers {
  private static final int COMPARED_CODE = 128;

  private final Crash crash;
  private final ModuleName module;
  private final Selection selection;
  private final boolean showPaths;
  private final List<OpenFile> files = new ArrayList<>();
  private final Map<Long, DecodedFrame> answers = new LinkedHashMap<>();
  private final List<StackFrame.Native> frames;
  private @Nullable Map<Long, String> callees;

  private record OpenFile(Checked checked, ModuleDecoder decoder) {
    @Nullable Identity identity() {
      return checked.file().image().identity();
    }

    Image image() {
      return checked.file().image();
    }

    long virtualAddress(StackFrame.Native frame) {
      return image().loadBase() + checked.verdict().shift() + frame.address();
    }

    int[] codeAround(StackFrame.Native frame) {
      return image().code(virtualAddress(frame) - COMPARED_CODE / 2, COMPARED_CODE);
    }

    int richness() {
      return (decoder.module().debugInfoFile() != null ? 4 : 0)
          + (decoder.module().hasPrivateSymbols() ? 2 : 0)
          + (checked.file().has(Image.Content.CODE) ? 1 : 0);
    }
  }

  ModuleAnswers(
      Engine engine,
      Crash crash,
      ModuleName module,
      Selection selection,
      List<StackFrame.Native> frames,
      boolean showPaths) {
    this.crash = crash;
    this.module = module;
    this.selection = selection;
    this.showPaths = showPaths;
    this.frames = frames;
    for (Checked checked : selection.files()) {
      files.add(new OpenFile(checked, engine.decoder(checked.file())));
    }
    files.sort(Comparator.comparingInt(file -> -file.richness()));
    Set<Identity> builds = new HashSet<>();
    files.removeIf(file -> file.identity() != null && !builds.add(file.identity()));
    files.forEach(file -> prepare(file, frames));
  }

  private static void prepare(OpenFile file, List<StackFrame.Native> frames) {
    long shift = file.checked().verdict().shift();
    try {
      file.decoder()
          .prepare(
              frames.stream()
                  .mapToLong(frame -> frame.address() + shift - (frame.returnAddress() ? 1 : 0))
                  .distinct()
                  .toArray());
    } catch (UnreadableFileException e) {
      // Each frame carries this as its reason.
    }
  }

  ReportFrame answer(StackFrame.Native frame) {
    DecodedFrame answer = lookUp(frame).askedAs(frame.address(), module.name());
    answers.putIfAbsent(frame.address(), answer);
    boolean hasAnswer = answer.status() == Status.RESOLVED || answer.unnamedFunction() != null;
    return new ReportFrame(
        frame,
        frame,
        answer,
        hasAnswer && selection.match() == Match.NAME_ONLY,
        isNamedAfterNeighbour(frame, answer),
        !answer.alternatives().isEmpty());
  }

  /** The name of the function that a frame of this module calls, if the files tell. */
  @Nullable String callee(StackFrame.Native frame) {
    if (files.isEmpty()) {
      return null;
    }
    if (callees == null) {
      callees =
          files.get(0).decoder().callees(frames.stream().mapToLong(this::returnOffset).toArray());
    }
    return callees.get(returnOffset(frame));
  }

  /** A tombstone has moved each return address back into its call. */
  private long returnOffset(StackFrame.Native caller) {
    int moved = caller.returnAddress() ? 0 : crash.platform().cpu() == Cpu.AARCH64 ? 4 : 1;
    return caller.address() + moved + files.get(0).checked().verdict().shift();
  }

  private DecodedFrame lookUp(StackFrame.Native frame) {
    if (files.isEmpty()) {
      return unresolved(frame, selection.status(), selection.reason());
    }
    OpenFile best = files.get(0);
    if (frame.returnAddress() && best.checked().verdict().withoutCall().contains(frame.address())) {
      return unresolved(
          frame,
          Status.MODULE_MISMATCH,
          "no call precedes "
              + FrameText.hex(frame.address())
              + " in "
              + name(best)
              + ": the runtime misread the stack, or the file is another build");
    }
    // With two loaded files of one name, the match holds only for the one with the top frame.
    if (frame.returnAddress()
        && crash.modules().isLoadedTwice(module)
        && CallSites.followsNoCall(best.image(), best.virtualAddress(frame))) {
      return unresolved(
          frame,
          Status.MODULE_AMBIGUOUS,
          "the process had several files of this name, and this frame is not in " + name(best));
    }
    DecodedFrame answer = decode(best, frame);
    for (OpenFile other : files.subList(1, files.size())) {
      if (differ(answer, decode(other, frame), areTwoBuilds(best, other, frame))) {
        String problem =
            name(best)
                + " and "
                + name(other)
                + " fit the report equally well and give different answers; ";
        Remedy remedy = new Remedy(Remedy.Kind.REMOVE_OTHER_BUILDS, module.name());
        return DecodedFrame.unresolved(
            module.name(), frame.address(), Status.MODULE_AMBIGUOUS, new Reason(problem, remedy));
      }
    }
    return answer;
  }

  /** The constructor keeps one file for each identity. Files without one are compared by code. */
  private static boolean areTwoBuilds(OpenFile one, OpenFile other, StackFrame.Native frame) {
    if (one.identity() != null && other.identity() != null) {
      return true;
    }
    return one.checked().file().has(Image.Content.CODE)
        && other.checked().file().has(Image.Content.CODE)
        && !Arrays.equals(one.codeAround(frame), other.codeAround(frame));
  }

  private static DecodedFrame decode(OpenFile file, StackFrame.Native frame) {
    long offset = frame.address() + file.checked().verdict().shift();
    return frame.returnAddress()
        ? file.decoder().decodeReturnAddress(offset)
        : file.decoder().decode(offset);
  }

  /** Whether two answers conflict. A copy of the same build may lack what the richer file has. */
  private static boolean differ(DecodedFrame richer, DecodedFrame other, boolean twoBuilds) {
    if (richer.status() != Status.RESOLVED || (other.status() != Status.RESOLVED && !twoBuilds)) {
      return false;
    }
    if (other.status() != Status.RESOLVED || richer.offset() != other.offset()) {
      return true;
    }
    if (other.file() == null && !twoBuilds) {
      return !Objects.equals(richer.symbol(), other.symbol()) && richer.file() == null;
    }
    return !FrameText.function(richer).equals(FrameText.function(other))
        || !richer.inlines().toString().equals(other.inlines().toString());
  }

  /** Whether the printed name is that of a function which ends before the frame's own starts. */
  private boolean isNamedAfterNeighbour(StackFrame.Native frame, Frame answer) {
    PrintedName printed = frame.printed();
    if (printed != null && printed.isMerelyNearest(crash.platform().os(), frame.address())) {
      return true;
    }
    if (!selection.isConfirmed()
        || answer.status() != Status.NO_SYMBOL
        || printed == null
        || !printed.isEvidence()) {
      return false;
    }
    OpenFile best = files.get(0);
    long start = frame.address() - printed.offset() + best.checked().verdict().shift();
    Frame neighbour = best.decoder().decode(start);
    return neighbour.status() == Status.RESOLVED && neighbour.offset() == 0;
  }

  private DecodedFrame unresolved(StackFrame.Native frame, Status status, String reason) {
    return DecodedFrame.unresolved(module.name(), frame.address(), status, reason);
  }

  private String name(OpenFile file) {
    return showPaths ? file.checked().file().toString() : file.checked().file().name();
  }

  /** Sums up the frames that were asked for. */
  ModuleReport report() {
    OpenFile best = files.isEmpty() ? null : files.get(0);
    return ModuleReport.of(
        crash,
        module,
        selection,
        best == null ? null : best.decoder(),
        best == null ? null : name(best),
        answers.values());
  }
}
