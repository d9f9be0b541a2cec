/**
 * Mach-O. {@link MachOFile} reads the load commands of one architecture, and each table that names
 * functions has a class of its own. None of those has sizes: {@code LC_FUNCTION_STARTS} gives them.
 */
@NullMarked
package dev.stackdecoder.macho.internal;

import org.jspecify.annotations.NullMarked;
