/** What every use shares: a {@link Decoder} turns an address into a {@link Frame}. */
@NullMarked
package dev.stackdecoder;

import org.jspecify.annotations.NullMarked;
