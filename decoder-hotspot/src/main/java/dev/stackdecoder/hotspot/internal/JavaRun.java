package dev.stackdecoder.hotspot.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Java frames with no native frame between them, the innermost first.
 *
 * @param caller the registers of the native code that called the outermost; null if the walk was
 *     cut
 * @param cut why frames are missing after these
 * @param next where the thread had left Java code before that native code ran
 */
public record JavaRun(
    List<VmFrame> frames,
    @Nullable Map<String, Long> caller,
    @Nullable String cut,
    @Nullable Anchor next) {

  static JavaRun cut(List<VmFrame> frames, VmReadException reason) {
    return new JavaRun(frames, null, reason.getMessage(), null);
  }

  JavaRun withTop(VmFrame top) {
    List<VmFrame> all = new ArrayList<>(List.of(top));
    all.addAll(frames);
    return new JavaRun(all, caller, cut, next);
  }
}
