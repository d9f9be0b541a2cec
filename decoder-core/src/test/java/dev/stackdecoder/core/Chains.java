package dev.stackdecoder.core;

import dev.stackdecoder.Frame;
import dev.stackdecoder.testing.Command;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** The chain of {@code file:line} at an address, deepest first, from us and from the peers. */
final class Chains {
  private static final String UNKNOWN = "??:0";

  private Chains() {}

  static List<String> of(Frame frame) {
    List<String> chain = new ArrayList<>();
    frame.inlines().forEach(inline -> chain.add(place(inline.file(), inline.line())));
    chain.add(place(frame.file(), frame.line()));
    return chain;
  }

  private static String place(String file, int line) {
    return file == null ? UNKNOWN : file + ":" + line;
  }

  static List<List<String>> llvm(Path file, long[] addresses) {
    return ask(
        Command.tool(
            "llvm-symbolizer", "--output-style=GNU", "--functions=none", "-a", "-i", "-e", file),
        addresses);
  }

  static List<List<String>> gnu(Path file, long[] addresses) {
    return ask(Command.tool("addr2line", "-a", "-i", "-e", file), addresses);
  }

  private static List<List<String>> ask(Command peer, long[] addresses) {
    String input =
        Arrays.stream(addresses)
            .mapToObj(address -> "0x" + Long.toHexString(address) + "\n")
            .collect(Collectors.joining());
    List<List<String>> chains = new ArrayList<>();
    for (String line :
        peer.input(input).timeout(Duration.ofMinutes(10)).output().lines().toList()) {
      if (line.startsWith("0x")) {
        chains.add(new ArrayList<>());
      } else {
        String place =
            line.replaceFirst(" \\(discriminator \\d+\\)$", "").replaceFirst(":\\?$", ":0");
        chains.get(chains.size() - 1).add(place);
      }
    }
    return chains;
  }

  /** Without a line, the peers show the name of the object's source from the symbol table. */
  static List<String> withoutGuessedFiles(List<String> chain) {
    return chain.size() == 1 && chain.get(0).matches("[^/]*:0") ? List.of(UNKNOWN) : chain;
  }
}
