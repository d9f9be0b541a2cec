/**
 * Checks a file against what a crash report says of a module. Few reports name a build id, and
 * another build's names are worse than none.
 */
@NullMarked
package dev.stackdecoder.core.internal.match;

import org.jspecify.annotations.NullMarked;
