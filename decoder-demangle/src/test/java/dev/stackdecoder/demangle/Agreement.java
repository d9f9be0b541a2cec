package dev.stackdecoder.demangle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackdecoder.testing.Command;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * How our answers compare with a peer's.
 *
 * @param onlyOurs names that we demangle and the peer does not
 * @param neither names that both leave as they are
 */
record Agreement(
    int same, List<Difference> differences, List<String> onlyOurs, List<String> neither) {

  record Difference(String name, String peers, String ours) {}

  /** The distinct symbols of a file that start with a prefix, without their versions. */
  static List<String> symbols(String prefix, Object... nmArguments) {
    return Command.tool("llvm-nm", "--just-symbol-name", List.of(nmArguments))
        .output()
        .lines()
        .filter(name -> name.startsWith(prefix))
        .map(name -> name.startsWith("?") ? name : name.replaceFirst("@.*", ""))
        .distinct()
        .toList();
  }

  static List<String> exports(List<Path> dlls) {
    return Command.tool("llvm-readobj", "--coff-exports", dlls)
        .output()
        .lines()
        .map(String::strip)
        .filter(line -> line.startsWith("Name: ?"))
        .map(line -> line.substring("Name: ".length()))
        .distinct()
        .toList();
  }

  static List<String> filtered(String tool, List<String> names) {
    return Command.tool(tool).input(String.join("\n", names) + "\n").output().lines().toList();
  }

  static Agreement withCxxfilt(String label, List<String> names) {
    return of(label, names, filtered("c++filt", names));
  }

  /** The tool prints each name, then its answer if it has one, then an empty line. */
  static Agreement withUndname(String label, List<String> names) {
    String output = Command.tool("llvm-undname").input(String.join("\n", names) + "\n").run().out();
    Iterator<String> lines = output.lines().iterator();
    List<String> answers = new ArrayList<>();
    while (lines.hasNext()) {
      String answer = lines.next();
      for (String line = lines.next(); !line.isEmpty(); line = lines.next()) {
        answer = line;
      }
      answers.add(answer);
    }
    return of(label, names, answers);
  }

  private static Agreement of(String label, List<String> names, List<String> answers) {
    assertThat(answers).hasSameSizeAs(names);
    int same = 0;
    List<Difference> differences = new ArrayList<>();
    List<String> onlyOurs = new ArrayList<>();
    List<String> neither = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      String ours = Demangler.demangle(name);
      if (answers.get(i).equals(name)) {
        (ours.equals(name) ? neither : onlyOurs).add(name);
      } else if (answers.get(i).equals(ours)) {
        same++;
      } else {
        differences.add(new Difference(name, answers.get(i), ours));
      }
    }
    System.out.printf(
        "%s: %d names, %d the same, %d different, %d only ours, %d neither%n",
        label, names.size(), same, differences.size(), onlyOurs.size(), neither.size());
    return new Agreement(same, differences, onlyOurs, neither);
  }

  /** Of the names that the peer demangles, the share on which we agree. */
  double share() {
    return (double) same / (same + differences.size());
  }
}
