/**
 * Turns a report's text into the model. A format is one {@code ReportFormat}, listed in {@code
 * LogParser}.
 */
@NullMarked
package dev.stackdecoder.report.internal.parse;

import org.jspecify.annotations.NullMarked;
