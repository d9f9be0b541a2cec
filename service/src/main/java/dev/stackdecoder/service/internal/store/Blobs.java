package dev.stackdecoder.service.internal.store;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Files that never change, by key. Each write is whole and durable when it returns. */
public interface Blobs extends AutoCloseable {
  void put(String key, byte[] content) throws IOException;

  /** Stores a file, and may move it to do so. */
  void put(String key, Path file) throws IOException;

  /** Throws {@link NoSuchFileException} only if the store answers that it has no such key. */
  byte[] get(String key) throws IOException;

  long size(String key) throws IOException;

  /** The blob as a local file, named like the last part of its key. */
  Path file(String key) throws IOException;

  /** Does nothing if there is no such key. */
  void delete(String key) throws IOException;

  /**
   * Deletes those keys in a folder, such as {@code logs/}, that sort before a name in it and match
   * a pattern. The pattern spares files that the operator keeps there.
   */
  void deleteBefore(String folder, String name, Pattern keys) throws IOException;

  /**
   * Runs the transaction that inserts the row of a blob that was just stored, and deletes the blob
   * if the row was a duplicate or over a limit. After any other failure the commit may still have
   * happened, so the blob stays.
   *
   * @param key null if the row has no blob
   * @param insert tells whether it inserted the row, which this returns
   */
  default boolean keepIf(@Nullable String key, BooleanSupplier insert) throws IOException {
    boolean unwanted = false;
    try {
      unwanted = !insert.getAsBoolean();
      return !unwanted;
    } catch (Capacity.ExceededException e) {
      unwanted = true;
      throw e;
    } finally {
      if (unwanted && key != null) {
        delete(key);
      }
    }
  }

  @Override
  void close();
}
