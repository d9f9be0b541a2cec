/** Finds the source lines of Java frames in class files. */
@NullMarked
package dev.stackdecoder.report.internal.classes;

import org.jspecify.annotations.NullMarked;
