/** The web pages. Their templates, in {@code src/main/jte}, escape every value. */
@NullMarked
package dev.stackdecoder.service.internal.pages;

import org.jspecify.annotations.NullMarked;
