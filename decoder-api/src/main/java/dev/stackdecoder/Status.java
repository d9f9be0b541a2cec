package dev.stackdecoder;

import java.util.Locale;

/** Whether an address got a name, or why not. Later versions may add values. */
public enum Status {
  /** The function is known. */
  RESOLVED,
  /** The module is known, and no named function holds the address. */
  NO_SYMBOL,
  /** The address lies in no module. */
  NO_MODULE,
  /** No file of the module was found. */
  MODULE_NOT_FOUND,
  /** The files that were found are other builds of the module. */
  MODULE_MISMATCH,
  /** Several files fit equally well and give different answers. */
  MODULE_AMBIGUOUS,
  /** The module's file is damaged or cannot be read. */
  UNREADABLE;

  private final String word = name().toLowerCase(Locale.ROOT).replace('_', '-');

  /** The word that JSON and text use, such as {@code no-symbol}. */
  @Override
  public String toString() {
    return word;
  }
}
