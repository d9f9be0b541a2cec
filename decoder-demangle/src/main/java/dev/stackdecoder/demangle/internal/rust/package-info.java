/** Rust names: the legacy scheme, and v0 after "Symbol Mangling" in the rustc book. */
@NullMarked
package dev.stackdecoder.demangle.internal.rust;

import org.jspecify.annotations.NullMarked;
