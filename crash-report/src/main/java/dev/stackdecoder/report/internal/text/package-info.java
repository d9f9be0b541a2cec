/** Writes a resolved report as text. */
@NullMarked
package dev.stackdecoder.report.internal.text;

import org.jspecify.annotations.NullMarked;
