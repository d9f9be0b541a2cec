/** The bounded input and output that every demangler shares. */
@NullMarked
package dev.stackdecoder.demangle.internal.text;

import org.jspecify.annotations.NullMarked;
