package dev.stackdecoder.report.internal.classes;

import java.nio.ByteBuffer;

/** Steps through a method's instructions (JVMS chapter 6). */
final class Bytecode {
  static final int INVOKEVIRTUAL = 182;
  static final int INVOKEINTERFACE = 185;
  private static final int IINC = 132;
  private static final int TABLESWITCH = 170;
  private static final int LOOKUPSWITCH = 171;
  private static final int WIDE = 196;

  private Bytecode() {}

  static boolean startsInstruction(byte[] code, int index) {
    if (index >= code.length) {
      return false;
    }
    long at = 0;
    while (at < index) {
      at += Math.max(1, length(code, (int) at));
    }
    return at == index;
  }

  private static long length(byte[] code, int at) {
    int opcode = code[at] & 0xff;
    if (opcode == TABLESWITCH || opcode == LOOKUPSWITCH) {
      int operands = (at + 4) & ~3;
      ByteBuffer bytes = ByteBuffer.wrap(code);
      if (operands + 12 > code.length) {
        return code.length;
      }
      long first = bytes.getInt(operands + 4);
      long table =
          opcode == LOOKUPSWITCH ? 8 + 8 * first : 16 + 4 * (bytes.getInt(operands + 8) - first);
      return operands - at + table;
    }
    return switch (opcode) {
      case 16, 18, 21, 22, 23, 24, 25, 54, 55, 56, 57, 58, 169, 188 -> 2;
      case 17, 19, 20, IINC, 187, 189, 192, 193, 198, 199 -> 3;
      case 197 -> 4;
      case 185, 186, 200, 201 -> 5;
      case WIDE -> (code[at + 1] & 0xff) == IINC ? 6 : 4;
      // Branches; field accesses and calls.
      default -> (opcode >= 153 && opcode <= 168) || (opcode >= 178 && opcode <= 184) ? 3 : 1;
    };
  }
}
