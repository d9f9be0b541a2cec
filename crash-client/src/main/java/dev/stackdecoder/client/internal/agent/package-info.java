/** The work of the Java agent and of its uploader, in the agent's private class loader. */
@NullMarked
package dev.stackdecoder.client.internal.agent;

import org.jspecify.annotations.NullMarked;
