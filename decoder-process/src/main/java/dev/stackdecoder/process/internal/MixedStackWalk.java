package dev.stackdecoder.process.internal;

import dev.stackdecoder.internal.LongList;
import dev.stackdecoder.process.internal.StackCopy.Anchor;
import dev.stackdecoder.process.internal.VmStructs.Unknown;
import java.util.function.LongPredicate;

/**
 * Collects the native frames that lie under and between a thread's Java frames on x86-64. The
 * system's unwinder stops at the first Java frame, so this steps over them as HotSpot does.
 */
final class MixedStackWalk {
  private static final int WORD = Long.BYTES;

  /** Slots of a frame, in words from its frame pointer, as in HotSpot's {@code frame_x86.hpp}. */
  private static final int INTERPRETER_SENDER_SP = -1;

  private static final int ENTRY_CALL_WRAPPER = -6;

  private final VmStructs vm;
  private final CodeCache code;
  private final StackCopy stack;
  private final LongPredicate keepsFramePointer;
  private final LongList found = new LongList();

  MixedStackWalk(VmStructs vm, LongPredicate keepsFramePointer) throws Unknown {
    this.vm = vm;
    this.code = new CodeCache(vm);
    this.stack = new StackCopy(vm);
    this.keepsFramePointer = keepsFramePointer;
  }

  long[] run() {
    try {
      for (Anchor java = stack.top; java.sp() != 0 && found.size() < NativeStack.MOST_FRAMES; ) {
        long entry = entryFrameUnder(java);
        long wrapper = stack.word(entry + ENTRY_CALL_WRAPPER * WORD);
        java = stack.anchorAt(wrapper + vm.of("JavaCallWrapper::_anchor"));
        if (java.sp() != 0 && java.sp() <= entry) {
          break;
        }
        addCallersOf(entry, java.sp() == 0 ? stack.end : java.sp());
      }
    } catch (Unknown e) {
      // The frames up to here are right, and the rest would be a guess.
    }
    return found.toArray();
  }

  /** The frame pointer of the stub through which native code called these Java frames. */
  private long entryFrameUnder(Anchor top) throws Unknown {
    long sp = top.sp();
    long fp = top.fp();
    long previous = 0;
    for (long pc = top.pc(); pc != code.callStubReturn; ) {
      boolean interpreted = code.isInterpreter(pc);
      // Each kind of frame ends with its caller's frame pointer and the return address.
      long link = interpreted ? fp : sp + (code.frameWords(pc) - 2L) * WORD;
      if (link <= previous || (!interpreted && link < sp)) {
        throw new Unknown("a frame of unknown size");
      }
      sp = interpreted ? stack.word(link + INTERPRETER_SENDER_SP * WORD) : link + 2 * WORD;
      fp = stack.word(link);
      pc = stack.word(link + WORD);
      previous = link;
    }
    return fp;
  }

  private void addCallersOf(long entry, long limit) throws Unknown {
    long previous = 0;
    for (long fp = entry; fp > previous && fp + 2 * WORD <= limit; fp = stack.word(fp)) {
      long pc = stack.word(fp + WORD);
      if (pc == 0 || code.contains(pc) || found.size() == NativeStack.MOST_FRAMES) {
        return;
      }
      found.add(pc);
      if (!keepsFramePointer.test(pc)) {
        return;
      }
      previous = fp;
    }
  }
}
