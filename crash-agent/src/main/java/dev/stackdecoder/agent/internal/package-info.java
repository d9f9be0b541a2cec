/**
 * What runs before an application's {@code main}. Its start-up time is ours to spend, so there are
 * no lambdas, streams or regular expressions on that path.
 */
@NullMarked
package dev.stackdecoder.agent.internal;

import org.jspecify.annotations.NullMarked;
