package dev.stackdecoder.core.formats;

import dev.stackdecoder.Frame;
import dev.stackdecoder.testing.Command;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a PDB has several line rows at one address, the last owns the bytes, and llvm-symbolizer
 * and Wine take the first. This tells what they answer there, from llvm-pdbutil's dump.
 */
final class FirstLineRows {
  private static final long TEXT = 0x1000;

  private final NavigableMap<Long, List<Integer>> lines = new TreeMap<>();

  FirstLineRows(Path dll) {
    String pdb = dll.toString().replace(".dll", ".pdb");
    Matcher row =
        Pattern.compile(" (\\d+) (\\p{XDigit}{8}) ")
            .matcher(Command.tool("llvm-pdbutil", "dump", "-l", pdb).output());
    while (row.find()) {
      lines
          .computeIfAbsent(TEXT + Long.parseLong(row.group(2), 16), unused -> new ArrayList<>())
          .add(Integer.parseInt(row.group(1)));
    }
  }

  /** llvm-symbolizer does so only at the very address of the rows. */
  List<String> levelsAtRow(Frame frame) {
    return lines.containsKey(frame.moduleOffset()) ? levels(frame) : Decoding.levels(frame);
  }

  /** {@link Decoding#levels}, with the first row's line where the frame has the last one's. */
  List<String> levels(Frame frame) {
    List<String> levels = Decoding.levels(frame);
    List<Integer> rows = lines.floorEntry(frame.moduleOffset()).getValue();
    if (frame.line() == rows.get(rows.size() - 1)) {
      levels.set(levels.size() - 1, Decoding.level(frame.function(), frame.file(), rows.get(0)));
    }
    return levels;
  }
}
