/**
 * The way of an address: {@link ModuleTable} finds its module and checks that it is still loaded,
 * and the engine or dbghelp answers for it. Outside any module, {@link JitCode} asks HotSpot.
 */
@NullMarked
package dev.stackdecoder.process.internal;

import org.jspecify.annotations.NullMarked;
