package dev.stackdecoder.windows.internal.pe;

import dev.stackdecoder.internal.Cursor;
import dev.stackdecoder.internal.Order;
import dev.stackdecoder.internal.UnwindValues;
import dev.stackdecoder.spi.Image;
import dev.stackdecoder.spi.Unwinder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Unwinds with {@code .pdata}, by the procedure in Microsoft's "x64 exception handling". */
final class X64Unwinder implements Unwinder {
  static final List<String> REGISTERS =
      List.of(
          "rax", "rcx", "rdx", "rbx", SP, "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12",
          "r13", "r14", "r15");

  private static final List<String> VOLATILE =
      List.of("rax", "rcx", "rdx", "r8", "r9", "r10", "r11", INTERRUPTED);
  private static final int MAX_JUMPS = 4;
  private static final int PUSH_NONVOL = 0;
  private static final int ALLOC_LARGE = 1;
  private static final int ALLOC_SMALL = 2;
  private static final int SET_FPREG = 3;
  private static final int SAVE_NONVOL = 4;
  private static final int SAVE_NONVOL_FAR = 5;
  private static final int EPILOG = 6;
  private static final int SAVE_XMM128 = 8;
  private static final int SAVE_XMM128_FAR = 9;
  private static final int PUSH_MACHFRAME = 10;

  private final Image image;
  private final RvaReader reader;
  private final List<FunctionTable.Entry> entries;
  private final long[] starts;

  X64Unwinder(PeFile pe, Image image) {
    this.image = image;
    this.reader = new RvaReader(pe);
    this.entries = FunctionTable.entries(pe, reader);
    this.starts = entries.stream().mapToLong(FunctionTable.Entry::start).toArray();
  }

  @Override
  public Map<String, Long> callerOf(
      long address, boolean top, Map<String, Long> registers, Memory memory) throws Stopped {
    long pc = top ? afterJumps(address) : address;
    long rva = pc - image.loadBase();
    int index = Order.floor(starts, rva);
    Step step = new Step(registers, memory);
    if (index < 0 || rva >= entries.get(index).end()) {
      // Only a leaf function has no entry, and only the top frame can be a leaf.
      if (!top) {
        throw new Stopped("no unwind table covers it");
      }
    } else if (!(top && step.finishEpilog(image.code(pc, 32)))) {
      step.undoProlog(entries.get(index).unwindData(), rva - starts[index] + (top ? 0 : 1));
    }
    return step.caller();
  }

  /** A direct jump changes no register, and only its target tells a tail call from a branch. */
  private long afterJumps(long address) {
    long pc = address;
    for (int jumps = 0; jumps < MAX_JUMPS; jumps++) {
      int[] code = image.code(pc, 5);
      if (code[0] == 0xeb) {
        pc += 2 + (byte) code[1];
      } else if (code[0] == 0xe9) {
        pc += 5L + (code[1] | code[2] << 8 | code[3] << 16 | code[4] << 24);
      } else {
        break;
      }
    }
    return pc;
  }

  private final class Step {
    private final Map<String, Long> registers;
    private final Memory memory;
    private long sp;
    private boolean machineFrame;

    Step(Map<String, Long> callee, Memory memory) throws Stopped {
      this.registers = new HashMap<>(callee);
      this.memory = memory;
      this.sp = UnwindValues.register(callee, SP);
    }

    Map<String, Long> caller() throws Stopped {
      registers.keySet().removeAll(VOLATILE);
      registers.put(PC, UnwindValues.word(memory, sp));
      registers.put(SP, machineFrame ? UnwindValues.word(memory, sp + 24) : sp + 8);
      if (machineFrame) {
        registers.put(INTERRUPTED, 1L);
      }
      return registers;
    }

    /**
     * If the code at the pc is the end of an epilog (pops, then a return or a tail call), simulates
     * it and returns true. Before the first pop the unwind codes still apply.
     */
    boolean finishEpilog(int[] code) {
      int end = 0;
      while (end + 4 < code.length && popLength(code, end) > 0) {
        end += popLength(code, end);
      }
      boolean returns = code[end] == 0xc3 || (code[end] == 0xf3 && code[end + 1] == 0xc3);
      if (!returns && !isTailCall(code, end)) {
        return false;
      }
      for (int at = 0; at < end; at += popLength(code, at)) {
        restore(code[at] == 0x41 ? 8 + (code[at + 1] & 7) : code[at] & 7, sp);
        sp += 8;
      }
      return true;
    }

    /** A REX.W prefix tells an indirect tail call from a switch; pops, a direct one from a loop. */
    private static boolean isTailCall(int[] code, int at) {
      boolean wide = (code[at] & 0xf8) == 0x48;
      return (wide && code[at + 1] == 0xff && (code[at + 2] & 0x38) == 0x20)
          || (code[at] == 0xff && code[at + 1] == 0x25)
          || (at > 0 && (code[at] == 0xe9 || code[at] == 0xeb));
    }

    private static int popLength(int[] code, int at) {
      int prefix = code[at] == 0x41 ? 1 : 0;
      return code[at + prefix] >> 3 == 0x58 >> 3 ? prefix + 1 : 0;
    }

    void undoProlog(long firstInfo, long offset) throws Stopped {
      long info = firstInfo;
      long done = offset;
      for (int links = 0; links <= FunctionTable.MAX_CHAIN_LENGTH; links++) {
        Cursor in = reader.at(info & ~1L);
        if ((info & 1) == 0) {
          int flags = in.u8() >> 3;
          int slots = in.skip(1).u8();
          int frame = in.u8();
          undo(in.take(2L * slots), frame, done);
          if ((flags & FunctionTable.UNW_FLAG_CHAININFO) == 0) {
            return;
          }
          in.skip(2L * (slots & 1));
        }
        info = in.skip(8).u32();
        done = Long.MAX_VALUE;
      }
      throw new Stopped("its unwind entries are chained in a circle");
    }

    /** Undoes the codes whose instructions end within the first {@code done} bytes. */
    private void undo(Cursor codes, int frame, long done) throws Stopped {
      // Saved registers count from the fixed part of the frame, which alloca moves sp away from.
      long base =
          (frame & 0xf) != 0 && !isPending(codes.copy(), done)
              ? UnwindValues.register(registers, REGISTERS.get(frame & 0xf)) - 16L * (frame >> 4)
              : sp;
      while (codes.hasRemaining()) {
        boolean ran = codes.u8() <= done;
        int code = codes.u8();
        int info = code >> 4;
        long operand = operand(codes, code);
        switch (ran ? code & 0xf : EPILOG) {
          case PUSH_NONVOL -> {
            restore(info, sp);
            sp += 8;
          }
          case ALLOC_LARGE -> sp += info == 0 ? 8 * operand : operand;
          case ALLOC_SMALL -> sp += 8L * info + 8;
          case SET_FPREG -> sp = base;
          case SAVE_NONVOL -> restore(info, base + 8 * operand);
          case SAVE_NONVOL_FAR -> restore(info, base + operand);
          case PUSH_MACHFRAME -> {
            sp += 8L * info;
            machineFrame = true;
          }
          default -> {}
        }
      }
    }

    /** Whether the prolog has yet to set the frame register. */
    private static boolean isPending(Cursor codes, long done) {
      while (codes.hasRemaining()) {
        int end = codes.u8();
        int code = codes.u8();
        if ((code & 0xf) == SET_FPREG) {
          return end > done;
        }
        operand(codes, code);
      }
      return false;
    }

    private static long operand(Cursor codes, int code) {
      return switch (code & 0xf) {
        case ALLOC_LARGE -> code >> 4 == 0 ? codes.u16() : codes.u32();
        case SAVE_NONVOL, SAVE_XMM128 -> codes.u16();
        case SAVE_NONVOL_FAR, SAVE_XMM128_FAR -> codes.u32();
        case PUSH_NONVOL, ALLOC_SMALL, SET_FPREG, EPILOG, PUSH_MACHFRAME -> 0;
        default -> throw codes.damaged("unknown unwind code " + (code & 0xf));
      };
    }

    private void restore(int register, long address) {
      Long value = memory.word(address);
      if (value == null) {
        registers.remove(REGISTERS.get(register));
      } else {
        registers.put(REGISTERS.get(register), value);
      }
    }
  }
}
