package dev.stackdecoder.windows.internal.pdb;

import dev.stackdecoder.internal.Bytes;
import dev.stackdecoder.internal.Cursor;
import dev.stackdecoder.spi.ByteSource;

/** The container of a PDB: streams whose blocks lie anywhere in the file. */
final class Msf {
  private static final int SUPERBLOCK = 32;
  private static final int DELETED = -1;
  private static final int NO_STREAM = 0xffff;

  final ByteSource file;
  private final int blockSize;

  /** The count of streams, their sizes, and then the blocks of each. */
  private final int[] directory;

  private final int[] firstBlockOf;

  Msf(ByteSource file) {
    this.file = file;
    Cursor in = Cursor.littleEndian(file).seek(SUPERBLOCK);
    blockSize = in.s32();
    if (Integer.bitCount(blockSize) != 1 || blockSize < 512 || blockSize > 65536) {
      throw in.damaged("a block size of " + blockSize);
    }
    Bytes.check(file, 0, in.skip(4).u32() * blockSize);
    long directorySize = in.u32();
    Bytes.check(file, 0, directorySize);
    long listSize = 4 * blocksFor(directorySize);
    int[] listBlocks = words(in.skip(4), blocksFor(listSize));
    int[] directoryBlocks = words(new Stream("block map", listBlocks, 0, listSize));
    directory = words(new Stream("stream directory", directoryBlocks, 0, directorySize));
    int count = directory.length == 0 ? -1 : directory[0];
    if (count < 0 || count >= directory.length) {
      throw in.damaged("the stream directory is too short for its streams");
    }
    firstBlockOf = new int[count];
    long next = 1L + count;
    for (int number = 0; number < count; number++) {
      firstBlockOf[number] = (int) next;
      next += blocksFor(sizeOf(number));
    }
    // The second test refuses streams that repeat blocks to seem larger than the file.
    if (next > directory.length || next - 1 - count > blocksFor(file.size())) {
      throw in.damaged("the streams have more blocks than the directory or the file");
    }
  }

  /** A stream, which is empty if it is absent. */
  ByteSource stream(int number, String title) {
    return number < 0 || number >= firstBlockOf.length || number == NO_STREAM
        ? new Stream(title, directory, 0, 0)
        : new Stream(title, directory, firstBlockOf[number], sizeOf(number));
  }

  Cursor cursor(int number, String title) {
    return Cursor.littleEndian(stream(number, title));
  }

  private long sizeOf(int number) {
    int size = directory[1 + number];
    return size == DELETED ? 0 : Integer.toUnsignedLong(size);
  }

  private long blocksFor(long size) {
    return (size + blockSize - 1) / blockSize;
  }

  private static int[] words(ByteSource source) {
    byte[] content = Bytes.read(source, 0, source.size());
    return words(Cursor.littleEndian(Bytes.of(source.name(), content)), content.length / 4);
  }

  private static int[] words(Cursor in, long count) {
    int[] words = new int[in.count(count, 4)];
    for (int i = 0; i < words.length; i++) {
      words[i] = in.s32();
    }
    return words;
  }

  private final class Stream implements ByteSource {
    private final String title;
    private final int[] blocks;
    private final int first;
    private final long size;

    Stream(String title, int[] blocks, int first, long size) {
      this.title = title;
      this.blocks = blocks;
      this.first = first;
      this.size = size;
    }

    @Override
    public String name() {
      return file.name() + ": " + title;
    }

    @Override
    public long size() {
      return size;
    }

    @Override
    public void read(long offset, byte[] into, int at, int length) {
      Bytes.check(this, offset, length);
      for (int done = 0; done < length; ) {
        int index = first + (int) ((offset + done) / blockSize);
        long inBlock = (offset + done) % blockSize;
        long start = Integer.toUnsignedLong(blocks[index]) * blockSize + inBlock;
        long run = blockSize - inBlock;
        for (; run < length - done && blocks[index + 1] == blocks[index] + 1; index++) {
          run += blockSize;
        }
        int count = (int) Math.min(run, length - done);
        Bytes.check(file, start, count);
        file.read(start, into, at + done, count);
        done += count;
      }
    }
  }
}
