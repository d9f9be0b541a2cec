/**
 * Takes private data out of a crash log. {@link dev.stackdecoder.report.internal.scrub.Scrubber}
 * reads the log twice: to learn its users, hosts and secrets, and to rewrite it line by line.
 */
@NullMarked
package dev.stackdecoder.report.internal.scrub;

import org.jspecify.annotations.NullMarked;
