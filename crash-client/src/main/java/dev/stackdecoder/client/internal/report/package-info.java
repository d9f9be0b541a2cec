/** The sections of a live error report, in the words that the parser of hs_err logs knows. */
@NullMarked
package dev.stackdecoder.client.internal.report;

import org.jspecify.annotations.NullMarked;
