/** {@link dev.stackdecoder.demangle.Demangler} turns linker names back into source names. */
@NullMarked
package dev.stackdecoder.demangle;

import org.jspecify.annotations.NullMarked;
