/** What a client sends to the crash service. */
@NullMarked
package dev.stackdecoder.report.internal.upload;

import org.jspecify.annotations.NullMarked;
