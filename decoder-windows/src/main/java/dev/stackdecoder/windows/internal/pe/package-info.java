/**
 * PE32 and PE32+ images. {@link PeFile} reads the headers, and each table has a class of its own.
 * Tables speak of RVAs, the offsets from the image base that a crash log prints too.
 */
@NullMarked
package dev.stackdecoder.windows.internal.pe;

import org.jspecify.annotations.NullMarked;
