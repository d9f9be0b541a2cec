package dev.stackdecoder.windows.internal.pdb;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.stackdecoder.UnreadableFileException;
import dev.stackdecoder.internal.Bytes;
import dev.stackdecoder.spi.Backend;
import dev.stackdecoder.spi.ByteSource;
import dev.stackdecoder.spi.Image;
import java.util.List;

/** Opens PDB files. */
public final class PdbBackend implements Backend {
  @Override
  public List<Image> open(ByteSource file) {
    if (!startsWith(file, "Microsoft ")) {
      return List.of();
    }
    if (startsWith(file, "Microsoft C/C++ MSF 7.00\r\n\032DS")) {
      return List.of(new PdbImage(new Msf(file)));
    }
    if (startsWith(file, "Microsoft C/C++ program database 2.00")) {
      throw new UnreadableFileException(
          file.name(), "a PDB of Visual C++ 6 or older, whose format 2.00 is not supported");
    }
    if (startsWith(file, "Microsoft MSFZ Container")) {
      throw new UnreadableFileException(
          file.name(), "a compressed PDB (MSFZ), which is not supported; decompress it first");
    }
    return List.of();
  }

  private static boolean startsWith(ByteSource file, String magic) {
    return Bytes.startsWith(file, magic.getBytes(US_ASCII));
  }
}
