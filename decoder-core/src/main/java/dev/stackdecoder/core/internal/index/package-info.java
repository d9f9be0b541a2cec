/**
 * The index: the one structure that every lookup goes through. {@link IndexBuild} feeds it from a
 * back end, {@link IndexWriter} specifies its format, {@link Index} reads it and {@link IndexCache}
 * keeps it. All its addresses are offsets from the load base.
 */
@NullMarked
package dev.stackdecoder.core.internal.index;

import org.jspecify.annotations.NullMarked;
