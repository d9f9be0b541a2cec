/**
 * Microsoft C++ names, spelled as llvm-undname spells them. Microsoft publishes no grammar, so the
 * tests compare with that tool on what MSVC and clang write.
 */
@NullMarked
package dev.stackdecoder.demangle.internal.msvc;

import org.jspecify.annotations.NullMarked;
