/**
 * DWARF 2 to 5, for any container. {@link Dwarf} hands out the units of {@code .debug_info} in
 * order. For each, {@link FunctionWalk} streams functions and inlined calls, {@link FunctionNames}
 * follows references to their names, and {@link LineProgram} streams lines. Nothing is kept for an
 * entry that has no code.
 */
@NullMarked
package dev.stackdecoder.dwarf.internal;

import org.jspecify.annotations.NullMarked;
