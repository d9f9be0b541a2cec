package dev.stackdecoder.internal;

import dev.stackdecoder.spi.ByteSource;

/** Limits the names read from one table, since all its entries could point at one long string. */
public final class NameBudget {
  private static final int TIMES_THE_FILE = 16;

  private long left;

  public NameBudget(ByteSource file) {
    left = TIMES_THE_FILE * file.size();
  }

  /** {@link Cursor#string}, until the names together are far larger than the file. */
  public String string(Cursor in) {
    String name = in.string();
    left -= name.length();
    if (left < 0) {
      throw in.damaged("its names are over " + TIMES_THE_FILE + " times the size of the file");
    }
    return name;
  }
}
