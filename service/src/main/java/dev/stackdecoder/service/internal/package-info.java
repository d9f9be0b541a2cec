/** The crash service: stateless nodes over a SQL database and a blob store. */
@NullMarked
package dev.stackdecoder.service.internal;

import org.jspecify.annotations.NullMarked;
