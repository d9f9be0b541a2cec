package dev.stackdecoder.windows.internal.pe;

import dev.stackdecoder.Identity;
import dev.stackdecoder.internal.Bytes;
import dev.stackdecoder.internal.Cursor;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Names the PDB of an image. The path is empty where MinGW stamped only a build id. */
public record CodeViewRecord(Identity identity, String path) {
  private static final int ENTRY_SIZE = 28;
  private static final int TYPE_CODEVIEW = 2;
  private static final int RSDS = 0x53445352;

  static @Nullable CodeViewRecord read(PeFile pe) {
    Cursor in = pe.table(PeFile.Directory.DEBUG);
    while (in != null && in.remaining() >= ENTRY_SIZE) {
      int type = in.skip(12).s32();
      long size = in.u32();
      long rva = in.u32();
      long offset = in.u32();
      if (type != TYPE_CODEVIEW || size < 24) {
        continue;
      }
      // Tools that rewrite an image keep the RVA right, and not always the file offset.
      Section section = pe.sectionAt(rva);
      long start = section == null ? offset : section.fileOffset() + rva - section.rva();
      Cursor record = Cursor.littleEndian(Bytes.slice(pe.file, "CodeView record", start, size));
      if (record.s32() == RSDS) {
        Identity identity = identity(guid(record), record.s32());
        return new CodeViewRecord(
            identity, record.string((int) Math.min(record.remaining(), Cursor.MAX_STRING)));
      }
    }
    return null;
  }

  /** Reads a GUID, and spells it as symbol servers do. */
  public static String guid(Cursor in) {
    HexFormat hex = HexFormat.of();
    return hex.toHexDigits(in.s32())
        + hex.toHexDigits((short) in.u16())
        + hex.toHexDigits((short) in.u16())
        + hex.formatHex(in.bytes(8));
  }

  public static Identity identity(String guid, int age) {
    return Identity.of("pdb", guid + Integer.toHexString(age));
  }
}
