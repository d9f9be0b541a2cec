/**
 * Program databases. A PDB is a small file system ({@link Msf}) of numbered streams. The DBI stream
 * ({@link Dbi}) lists a module for each object file, whose own stream has its procedures, inline
 * sites and lines as CodeView records.
 *
 * <p>Records give a section and an offset. {@link AddressMap} turns those into <em>linked
 * addresses</em>, in which all work is done, and these into RVAs when they are handed to a sink.
 * The two differ only in an image that was rearranged after linking.
 */
@NullMarked
package dev.stackdecoder.windows.internal.pdb;

import org.jspecify.annotations.NullMarked;
