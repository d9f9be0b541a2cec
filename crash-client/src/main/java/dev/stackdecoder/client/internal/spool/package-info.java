/** Reports on their way to the service. */
@NullMarked
package dev.stackdecoder.client.internal.spool;

import org.jspecify.annotations.NullMarked;
