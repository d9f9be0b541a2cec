/** Resolves crash reports: start at {@link CrashReport}. */
@NullMarked
package dev.stackdecoder.report;

import org.jspecify.annotations.NullMarked;
