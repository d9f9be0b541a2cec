/** Decodes the addresses of files. Start with {@link Symbolizer#builder}. */
@NullMarked
package dev.stackdecoder.core;

import org.jspecify.annotations.NullMarked;
