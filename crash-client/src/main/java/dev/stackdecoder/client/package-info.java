/** An {@link ErrorReport} describes the running JVM in the layout of an hs_err log. */
@NullMarked
package dev.stackdecoder.client;

import org.jspecify.annotations.NullMarked;
