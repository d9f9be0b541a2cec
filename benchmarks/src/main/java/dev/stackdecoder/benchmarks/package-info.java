/** Benchmarks. {@code benchmarks/run} starts them, and docs/performance.md has the results. */
@NullMarked
package dev.stackdecoder.benchmarks;

import org.jspecify.annotations.NullMarked;
