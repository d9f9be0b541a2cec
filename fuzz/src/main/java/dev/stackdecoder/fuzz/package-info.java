/** Fuzz targets for every parser. {@code fuzz/run} starts them. */
@NullMarked
package dev.stackdecoder.fuzz;

import org.jspecify.annotations.NullMarked;
