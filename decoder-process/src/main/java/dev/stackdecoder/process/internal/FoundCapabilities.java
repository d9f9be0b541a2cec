package dev.stackdecoder.process.internal;

import dev.stackdecoder.process.Capabilities;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Capabilities}. */
public record FoundCapabilities(
    boolean privateSymbols,
    boolean lines,
    boolean jitNames,
    boolean nativeStacks,
    @Nullable String dbghelpFailure)
    implements Capabilities {}
