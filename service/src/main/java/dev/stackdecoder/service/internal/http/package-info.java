/** The HTTP API. */
@NullMarked
package dev.stackdecoder.service.internal.http;

import org.jspecify.annotations.NullMarked;
