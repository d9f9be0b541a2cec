/**
 * A 64-bit HotSpot VM, read from any memory through the tables that it exports for debuggers. The
 * layout differs from JDK 8 to 25, so the code asks those tables which fields exist.
 *
 * <p>The memory may be damaged, or may have changed while it was read. So each value is checked,
 * and one that fails ends the work at hand with {@code VmReadException}.
 */
@NullMarked
package dev.stackdecoder.hotspot.internal;

import org.jspecify.annotations.NullMarked;
