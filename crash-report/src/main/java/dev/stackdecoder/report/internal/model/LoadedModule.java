package dev.stackdecoder.report.internal.model;

import java.util.List;

/** One loaded file: its neighbouring mappings, in order of address. */
public record LoadedModule(List<Mapping> mappings) {
  public String path() {
    return mappings.get(0).path();
  }

  /** What offsets count from, if {@link #startsAtBase}. */
  public long start() {
    return mappings.get(0).start();
  }

  /** Equal to {@link #start} where the report gives no size. */
  public long end() {
    return mappings.get(mappings.size() - 1).end();
  }

  /** False where somebody cut the first mapping out of the list. */
  public boolean startsAtBase() {
    return mappings.get(0).fileOffset() == 0;
  }

  public boolean deleted() {
    return mappings.get(0).deleted();
  }
}
