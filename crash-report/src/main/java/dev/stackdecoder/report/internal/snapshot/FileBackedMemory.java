package dev.stackdecoder.report.internal.snapshot;

import dev.stackdecoder.UnreadableFileException;
import dev.stackdecoder.core.internal.ModuleFile;
import dev.stackdecoder.core.internal.StackWalk;
import dev.stackdecoder.core.internal.match.CodeBytes;
import dev.stackdecoder.internal.Memory;
import dev.stackdecoder.spi.Unwinder;

/** A dump's memory, with the pages that it leaves out because a library's file has them. */
record FileBackedMemory(Memory dump, StackWalk.Modules modules) implements Memory {
  @Override
  public boolean read(long address, byte[] into, int at, int length) {
    if (dump.read(address, into, at, length)) {
      return true;
    }
    try {
      StackWalk.ModuleOffset location = modules.locate(address, false);
      if (location == null) {
        return false;
      }
      ModuleFile file = location.files().file();
      long start = file.image().loadBase() + location.offset();
      byte[] bytes = CodeBytes.inFile(file.bytes(), file.image(), start, length);
      if (bytes != null) {
        System.arraycopy(bytes, 0, into, at, length);
      }
      return bytes != null;
    } catch (Unwinder.Stopped | UnreadableFileException e) {
      return false;
    }
  }
}
