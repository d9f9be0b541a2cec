/**
 * Tells why a process died. A rule is one method that looks at a {@code Symptoms} and gives a cause
 * or null; {@code Causes} lists them. docs/causes.md has them all, and says how to add one.
 */
@NullMarked
package dev.stackdecoder.report.internal.cause;

import org.jspecify.annotations.NullMarked;
