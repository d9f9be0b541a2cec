/** The one JSON mapping of frames and reports. It streams, since data binding is slow to start. */
@NullMarked
package dev.stackdecoder.report.internal.json;

import org.jspecify.annotations.NullMarked;
