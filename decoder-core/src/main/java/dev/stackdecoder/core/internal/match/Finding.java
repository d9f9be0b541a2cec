package dev.stackdecoder.core.internal.match;

import org.jspecify.annotations.Nullable;

/**
 * The result of one check.
 *
 * @param support how unlikely it is that another build would have agreed; 0 if nothing was learnt
 */
record Finding(int support, @Nullable String contradiction) {
  static final Finding NOTHING = new Finding(0, null);

  static Finding agrees(int support) {
    return new Finding(support, null);
  }

  static Finding contradicts(String how) {
    return new Finding(0, how);
  }
}
