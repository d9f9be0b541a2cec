/** Takes symbol files in, and finds them again for the engine. */
@NullMarked
package dev.stackdecoder.service.internal.symbols;

import org.jspecify.annotations.NullMarked;
