/** The commands, a class each. {@link Main} lists them. */
@NullMarked
package dev.stackdecoder.cli;

import org.jspecify.annotations.NullMarked;
