package dev.stackdecoder.client.internal.report;

import org.jspecify.annotations.Nullable;

/** Why a report is written. */
public record Cause(@Nullable String message, @Nullable Throwable thrown, @Nullable Long address) {}
