/** What the service keeps. The SQL is the same for SQLite and PostgreSQL. */
@NullMarked
package dev.stackdecoder.service.internal.store;

import org.jspecify.annotations.NullMarked;
