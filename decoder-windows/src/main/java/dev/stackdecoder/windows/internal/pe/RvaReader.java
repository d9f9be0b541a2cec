package dev.stackdecoder.windows.internal.pe;

import dev.stackdecoder.UnreadableFileException;
import dev.stackdecoder.internal.Bytes;
import dev.stackdecoder.internal.Cursor;
import dev.stackdecoder.internal.FrameText;
import dev.stackdecoder.spi.ByteSource;
import java.util.IdentityHashMap;

/** Follows the many scattered RVAs of one table, reading each section once. Not thread-safe. */
final class RvaReader {
  private final PeFile pe;
  private final IdentityHashMap<Section, Cursor> cursors = new IdentityHashMap<>();
  private long room = Bytes.MAX_ARRAY;

  RvaReader(PeFile pe) {
    this.pe = pe;
  }

  /** A cursor that the next call may move. */
  Cursor at(long rva) {
    Section section = pe.sectionAt(rva);
    if (section == null) {
      throw new UnreadableFileException(
          pe.file.name(), "damaged: RVA " + FrameText.hex(rva) + " is in no section");
    }
    Cursor cursor = cursors.get(section);
    if (cursor == null) {
      ByteSource bytes = pe.bytesOf(section);
      room -= bytes.size();
      cursor = Cursor.littleEndian(room >= 0 ? Bytes.resident(bytes) : bytes);
      cursors.put(section, cursor);
    }
    return cursor.seek(rva - section.rva());
  }
}
