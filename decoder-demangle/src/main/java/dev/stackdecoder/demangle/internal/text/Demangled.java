package dev.stackdecoder.demangle.internal.text;

/**
 * What a demangler made of the start of a symbol.
 *
 * @param end where the mangled name ends and its suffixes start
 */
public record Demangled(String text, int end) {}
