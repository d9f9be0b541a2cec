/**
 * The engine. {@link Engine} opens files as {@link ModuleFile}s, pairs each with its debug file and
 * hands out one {@link ModuleDecoder} for the pair, which answers from an index. Not API.
 */
@NullMarked
package dev.stackdecoder.core.internal;

import org.jspecify.annotations.NullMarked;
