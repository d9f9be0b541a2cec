package dev.stackdecoder.core.internal;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/**
 * Stands in for the symbol paths where there are too many files to list. Its files come from
 * others, so an engine with a store follows no path that one of them names.
 */
public interface FileStore {
  /** Local copies of the files that might be a module. */
  List<Path> find(ModuleQuery query);

  /** The same for the files without an identity whose whole content has this CRC-32. */
  List<Path> withCrc(int crc);

  /** The same for the jars that might hold some of these classes. */
  List<Path> jarsWith(Set<String> classNames);
}
