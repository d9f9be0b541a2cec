/**
 * A running process as its operating system shows it: a {@link Target} lists modules with their
 * identities, and reads memory. Every read goes through the kernel, so no address can fault.
 */
@NullMarked
package dev.stackdecoder.process.internal.target;

import org.jspecify.annotations.NullMarked;
