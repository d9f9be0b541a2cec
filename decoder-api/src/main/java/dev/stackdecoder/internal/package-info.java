/** Bytes, the cursor that every parser reads them with, and the frame's implementation. Not API. */
@NullMarked
package dev.stackdecoder.internal;

import org.jspecify.annotations.NullMarked;
