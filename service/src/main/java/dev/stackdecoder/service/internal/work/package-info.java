/** Intake, and what happens to a report in the background. */
@NullMarked
package dev.stackdecoder.service.internal.work;

import org.jspecify.annotations.NullMarked;
