package dev.stackdecoder.process.internal;

import dev.stackdecoder.process.Capabilities;

/** The one implementation of {@link Capabilities}. */
public record FoundCapabilities(
    boolean privateSymbols, boolean lines, boolean jitNames, boolean nativeStacks)
    implements Capabilities {}
