/**
 * C++ names after the "Mangling" chapter of the Itanium C++ ABI, spelled as GNU c++filt spells
 * them. Three parsers, for names, types and expressions, build a tree of nodes for the printer.
 */
@NullMarked
package dev.stackdecoder.demangle.internal.itanium;

import org.jspecify.annotations.NullMarked;
