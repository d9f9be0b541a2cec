/** Finds and checks the files of a report's modules, and looks its frames up in them. */
@NullMarked
package dev.stackdecoder.report.internal.resolve;

import org.jspecify.annotations.NullMarked;
