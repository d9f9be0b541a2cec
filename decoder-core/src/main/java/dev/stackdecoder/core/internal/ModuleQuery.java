package dev.stackdecoder.core.internal;

import dev.stackdecoder.Identity;
import dev.stackdecoder.core.internal.match.Evidence;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which files of the symbol paths might be a module. A file is a candidate if it meets any part.
 *
 * @param names file names, compared without regard to case
 * @param identity the module's identity, which a file of any name may have
 * @param anyName whether every file with code is a candidate, as for a temporary or renamed library
 * @param evidence lets a {@link FileStore} leave out the files of any name that cannot fit
 */
public record ModuleQuery(
    List<String> names, @Nullable Identity identity, boolean anyName, @Nullable Evidence evidence) {

  public ModuleQuery(List<String> names, @Nullable Identity identity, boolean anyName) {
    this(names, identity, anyName, null);
  }
}
