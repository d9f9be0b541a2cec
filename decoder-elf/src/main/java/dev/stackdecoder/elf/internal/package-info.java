/**
 * ELF of both classes and byte orders. {@link ElfFile} reads the headers, and {@link ElfImage}
 * presents symbols, stubs, unwind tables and DWARF through the back-end interface.
 */
@NullMarked
package dev.stackdecoder.elf.internal;

import org.jspecify.annotations.NullMarked;
