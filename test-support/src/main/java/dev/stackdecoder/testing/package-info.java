/** What the tests of every module share: finding real tools and running them. */
@NullMarked
package dev.stackdecoder.testing;

import org.jspecify.annotations.NullMarked;
