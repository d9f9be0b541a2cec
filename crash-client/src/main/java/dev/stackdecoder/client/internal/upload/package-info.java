/** The client of the crash service's HTTP API. */
@NullMarked
package dev.stackdecoder.client.internal.upload;

import org.jspecify.annotations.NullMarked;
