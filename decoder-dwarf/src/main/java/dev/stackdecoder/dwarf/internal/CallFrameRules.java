package dev.stackdecoder.dwarf.internal;

import dev.stackdecoder.internal.Cursor;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs call frame instructions up to an address, which gives one row of their table. */
final class CallFrameRules {
  private static final int MAX_REMEMBERED = 256;
  private static final int MAX_REGISTER = 255;

  /** Where a register of the caller is. */
  sealed interface Rule {}

  record Undefined() implements Rule {}

  /** The canonical frame address plus an offset: the value itself, or where it is saved. */
  record FromFrame(long offset, boolean saved) implements Rule {}

  record FromRegister(int register, long offset) implements Rule {}

  record FromExpression(Cursor expression, boolean saved) implements Rule {}

  private record Row(Rule frameAddress, Map<Integer, Rule> registers) {}

  /** How to compute the canonical frame address. */
  Rule frameAddress = new Undefined();

  /** A register without a rule has the same value in the caller. */
  Map<Integer, Rule> registers = new HashMap<>();

  private final CallFrameSection section;
  private final CallFrameSection.Common common;
  private final Deque<Row> remembered = new ArrayDeque<>();
  private Map<Integer, Rule> initial = Map.of();
  private FromRegister lastRegisterRule = new FromRegister(0, 0);
  private long location;

  CallFrameRules(CallFrameSection section, CallFrameSection.Description entry, long address) {
    this.section = section;
    this.common = entry.common();
    this.location = entry.start();
    run(entry.initial(), address);
    initial = Map.copyOf(registers);
    run(entry.instructions(), address);
  }

  private void run(Cursor code, long address) {
    while (code.hasRemaining() && location <= address) {
      int opcode = code.u8();
      int operand = opcode & 0x3f;
      switch (opcode >> 6) {
        case 1 -> location += operand * common.codeAlignment;
        case 2 -> set(operand, new FromFrame(code.uleb() * common.dataAlignment, true));
        case 3 -> set(operand, initial.get(operand));
        default -> extended(opcode, code);
      }
    }
  }

  /** Each case is named by its {@code DW_CFA} constant. */
  private void extended(int opcode, Cursor code) {
    long factor = common.dataAlignment;
    switch (opcode) {
      // nop; AARCH64_negate_ra_state, since signatures are removed from every return address
      case 0x00, 0x2d -> {}
      // set_loc; advance_loc1, 2 and 4
      case 0x01 -> location = section.pointer(code, common.pointerEncoding);
      case 0x02, 0x03, 0x04 -> location += code.unsigned(1 << (opcode - 2)) * common.codeAlignment;
      // offset_extended and its _sf; val_offset and its _sf; GNU_negative_offset_extended
      case 0x05, 0x14 -> set(register(code), new FromFrame(code.uleb() * factor, opcode == 0x05));
      case 0x11, 0x15 -> set(register(code), new FromFrame(code.sleb() * factor, opcode == 0x11));
      case 0x2f -> set(register(code), new FromFrame(-code.uleb() * factor, true));
      // restore_extended
      case 0x06 -> {
        int register = register(code);
        set(register, initial.get(register));
      }
      // undefined; same_value; register
      case 0x07 -> set(register(code), new Undefined());
      case 0x08 -> set(register(code), null);
      case 0x09 -> set(register(code), new FromRegister(register(code), 0));
      // remember_state; restore_state
      case 0x0a -> remember(code);
      case 0x0b -> restore(code);
      // def_cfa and its _sf; def_cfa_register; def_cfa_offset and its _sf; def_cfa_expression
      case 0x0c -> defineFrame(register(code), code.uleb());
      case 0x12 -> defineFrame(register(code), code.sleb() * factor);
      case 0x0d -> defineFrame(register(code), lastRegisterRule.offset());
      case 0x0e -> defineFrame(lastRegisterRule.register(), code.uleb());
      case 0x13 -> defineFrame(lastRegisterRule.register(), code.sleb() * factor);
      case 0x0f -> frameAddress = new FromExpression(code.take(code.uleb()), false);
      // expression; val_expression
      case 0x10, 0x16 ->
          set(register(code), new FromExpression(code.take(code.uleb()), opcode == 0x10));
      // GNU_args_size
      case 0x2e -> code.uleb();
      default -> throw code.damaged("unknown call frame instruction " + opcode);
    }
  }

  private static int register(Cursor code) {
    long number = code.uleb();
    return number < 0 || number > MAX_REGISTER ? MAX_REGISTER : (int) number;
  }

  private void set(int register, @Nullable Rule rule) {
    if (rule == null) {
      registers.remove(register);
    } else {
      registers.put(register, rule);
    }
  }

  private void defineFrame(int register, long offset) {
    lastRegisterRule = new FromRegister(register, offset);
    frameAddress = lastRegisterRule;
  }

  private void remember(Cursor code) {
    if (remembered.size() == MAX_REMEMBERED) {
      throw code.damaged("over " + MAX_REMEMBERED + " remembered states");
    }
    remembered.push(new Row(frameAddress, new HashMap<>(registers)));
  }

  private void restore(Cursor code) {
    Row row = remembered.poll();
    if (row == null) {
      throw code.damaged("no state was remembered");
    }
    frameAddress = row.frameAddress();
    registers = row.registers();
    lastRegisterRule = frameAddress instanceof FromRegister rule ? rule : lastRegisterRule;
  }
}
