/** A {@link ProcessDecoder} names the code addresses of a running process. */
@NullMarked
package dev.stackdecoder.process;

import org.jspecify.annotations.NullMarked;
