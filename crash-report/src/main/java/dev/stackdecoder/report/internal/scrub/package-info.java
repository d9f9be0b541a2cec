/**
 * Takes private data out of a crash log by keeping only what is known.
 *
 * <p>Each format has an {@code Allowlist}, a resource beside these classes, that lists its sections
 * and the {@code LineTemplate} of each line that stays. A template is fixed text around values, and
 * each value's {@code ValueKind} says what it may look like and how it is cleaned. {@link
 * dev.stackdecoder.report.internal.scrub.Scrubber} reads a log twice: to learn its users, hosts and
 * secrets, and to write the lines that have a template.
 */
@NullMarked
package dev.stackdecoder.report.internal.scrub;

import org.jspecify.annotations.NullMarked;
