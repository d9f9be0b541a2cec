/** What a crash report says, in the same terms for every runtime. Nothing here opens a file. */
@NullMarked
package dev.stackdecoder.report.internal.model;

import org.jspecify.annotations.NullMarked;
