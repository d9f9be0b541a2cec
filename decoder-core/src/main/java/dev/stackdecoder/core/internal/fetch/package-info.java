/** Brings files out of archives and from symbol servers into the cache folder. */
@NullMarked
package dev.stackdecoder.core.internal.fetch;

import org.jspecify.annotations.NullMarked;
