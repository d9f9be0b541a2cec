package dev.stackdecoder.spi;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the further files that debug information is spread over, such as dwz and dwo files. */
public interface Companions {
  /**
   * The first image that meets the reference and the test. A miss is reported to the user and keeps
   * the index out of the cache, so ask only for what is needed.
   */
  @Nullable Image find(FileReference reference, Predicate<Image> test);
}
