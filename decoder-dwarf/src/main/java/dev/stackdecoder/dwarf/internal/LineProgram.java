package dev.stackdecoder.dwarf.internal;

import dev.stackdecoder.internal.AddressRanges;
import dev.stackdecoder.internal.Cursor;
import dev.stackdecoder.spi.UnitSink;

/** Runs a line number program. Of several rows at one address, the last owns the bytes. */
final class LineProgram {
  private static final int EXTENDED = 0;
  private static final int COPY = 1;
  private static final int ADVANCE_PC = 2;
  private static final int ADVANCE_LINE = 3;
  private static final int SET_FILE = 4;
  private static final int CONST_ADD_PC = 8;
  private static final int FIXED_ADVANCE_PC = 9;
  private static final int END_SEQUENCE = 1;
  private static final int SET_ADDRESS = 2;
  private static final int DEFINE_FILE = 3;

  private final LineHeader header;
  private final Cursor program;
  private final AddressRanges code;
  private final UnitSink sink;

  private long address;
  private long file = 1;
  private int line = 1;

  private boolean inSequence;
  private boolean live;
  private long rowAddress;
  private long rowFile;
  private int rowLine;

  LineProgram(LineHeader header, AddressRanges code, UnitSink sink) {
    this.header = header;
    this.program = header.program;
    this.code = code;
    this.sink = sink;
  }

  void run() {
    while (program.hasRemaining()) {
      step();
    }
  }

  private void step() {
    int opcode = program.u8();
    if (opcode >= header.opcodeBase) {
      int adjusted = opcode - header.opcodeBase;
      advance(adjusted / header.lineRange);
      line += header.lineBase + adjusted % header.lineRange;
      addRow();
      return;
    }
    switch (opcode) {
      case EXTENDED -> extended();
      case COPY -> addRow();
      case ADVANCE_PC -> advance(program.uleb());
      case ADVANCE_LINE -> line += (int) program.sleb();
      case SET_FILE -> file = program.uleb();
      case CONST_ADD_PC -> advance((255 - header.opcodeBase) / header.lineRange);
      case FIXED_ADVANCE_PC -> address += program.u16();
      default -> {
        for (int left = header.standardOpcodeLengths[opcode - 1] & 0xff; left > 0; left--) {
          program.uleb();
        }
      }
    }
  }

  private void advance(long instructions) {
    address += instructions * header.minimumInstructionLength;
  }

  private void extended() {
    int length = program.count(program.uleb(), 1);
    long end = program.position() + length;
    switch (length == 0 ? 0 : program.u8()) {
      case END_SEQUENCE -> {
        addRow();
        inSequence = false;
        address = 0;
        file = 1;
        line = 1;
      }
      case SET_ADDRESS -> address = program.unsigned(length - 1);
      case DEFINE_FILE -> header.defineFile(program);
      default -> {}
    }
    program.seek(end);
  }

  private void addRow() {
    if (!inSequence) {
      // A discarded function's sequence starts at 0 or -1, and may run on into live code.
      inSequence = true;
      live = code.contains(address);
    } else if (live && address > rowAddress) {
      sink.line(rowAddress, address, header.path(rowFile), rowLine);
    }
    rowAddress = address;
    rowFile = file;
    rowLine = line;
  }
}
