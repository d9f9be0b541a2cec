/** What a resolved report means: its signature, its Java call site and its summary. */
@NullMarked
package dev.stackdecoder.report.internal.explain;

import org.jspecify.annotations.NullMarked;
