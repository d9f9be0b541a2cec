package dev.stackdecoder.core.internal.match;

import dev.stackdecoder.spi.ByteSource;
import dev.stackdecoder.spi.Image;
import dev.stackdecoder.spi.Segment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What turns an address of the report into a virtual address of the file. */
final class LoadBias {
  private static final int PAGE = 4096;
  private static final int MIN_CALLS = 6;
  private static final int MAX_CALLS = 32;
  private static final long MAX_PAGES = 1 << 18;

  private static final long MAX_GROWTH = 16 << 20;

  private LoadBias() {}

  /** Null where it has to be searched for, and no single value fits. */
  static @Nullable Long of(ByteSource file, Image image, Evidence evidence) {
    return switch (evidence.addressing()) {
      case OFFSET -> Long.valueOf(baseThatRan(image, evidence));
      case VIRTUAL -> Long.valueOf(0);
      case ABSOLUTE -> search(file, image, evidence);
    };
  }

  /**
   * patchelf puts new pages in front of an executable, and leaves its code where it was. So the
   * process knows the base of the copy that ran better than another copy does.
   */
  static long baseThatRan(Image image, Evidence evidence) {
    Long base = evidence.base();
    return image.hasFixedAddress()
            && base != null
            && Math.abs(base - image.loadBase()) <= MAX_GROWTH
        ? base
        : image.loadBase();
  }

  /** A loader moves an image by whole pages, so each page of code is tried. */
  private static @Nullable Long search(ByteSource file, Image image, Evidence evidence) {
    List<Long> calls = new ArrayList<>();
    for (Evidence.Site site : evidence.frames()) {
      if (site.returnAddress() && calls.size() < MAX_CALLS && !calls.contains(site.address())) {
        calls.add(site.address());
      }
    }
    Evidence.Code code = evidence.code();
    if (code == null && calls.size() < MIN_CALLS) {
      return null;
    }
    long probe = code != null ? code.address() : calls.get(0);
    Long found = null;
    for (Segment segment : image.segments()) {
      long pages = segment.executable() ? Math.min(segment.fileSize() / PAGE + 2, MAX_PAGES) : 0;
      for (long page = 0; page < pages; page++) {
        long bias = (segment.address() & -PAGE) + page * PAGE - (probe & -PAGE);
        if (code != null
            ? CodeBytes.check(file, image, code, bias).support() > 0
            : allFollowCalls(image, calls, bias)) {
          if (found != null && found != bias) {
            return null;
          }
          found = bias;
        }
      }
    }
    return found;
  }

  private static boolean allFollowCalls(Image image, List<Long> addresses, long bias) {
    for (long address : addresses) {
      if (CallSites.before(image, address + bias) != CallSites.Before.CALL) {
        return false;
      }
    }
    return true;
  }
}
