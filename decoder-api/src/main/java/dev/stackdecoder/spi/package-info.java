/**
 * The interface of a file format. A {@link Backend}, found by {@link java.util.ServiceLoader},
 * opens a file as an {@link Image}, which streams its symbols and debug information into sinks.
 * Finding files, indexing, caching and demangling are not its concern.
 *
 * <p>Every address here is a virtual address of the image at hand, and every range excludes its
 * end. Damage is reported as {@link dev.stackdecoder.UnreadableFileException} and nothing else.
 */
@NullMarked
package dev.stackdecoder.spi;

import org.jspecify.annotations.NullMarked;
