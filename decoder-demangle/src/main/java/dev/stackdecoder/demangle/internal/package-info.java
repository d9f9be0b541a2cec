/** Tells which scheme a symbol uses, and splits it into the parts that a frame shows. Not API. */
@NullMarked
package dev.stackdecoder.demangle.internal;

import org.jspecify.annotations.NullMarked;
