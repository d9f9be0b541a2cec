/**
 * Decodes addresses of this process with Windows' {@code dbghelp.dll}. {@link DbgHelpDecoder} is
 * the entry point. Nothing else in the module loads JNA.
 */
@NullMarked
package dev.stackdecoder.windows.internal.dbghelp;

import org.jspecify.annotations.NullMarked;
