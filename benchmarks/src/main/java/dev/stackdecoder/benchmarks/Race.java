package dev.stackdecoder.benchmarks;

import dev.stackdecoder.benchmarks.Contender.Cost;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The median costs of contenders that ran in turns, so that a busy moment hits them alike. */
record Race(Map<Contender, Cost> medians) {
  private static final int RUNS =
      Integer.parseInt(System.getenv().getOrDefault("STACKDECODER_RUNS", "5"));

  static Race run(Scratch scratch, List<Contender> contenders)
      throws IOException, InterruptedException {
    Map<Contender, List<Cost>> costs = new LinkedHashMap<>();
    for (int round = 0; round < RUNS; round++) {
      for (Contender contender : contenders) {
        List<Cost> own = costs.computeIfAbsent(contender, unused -> new ArrayList<>());
        own.add(own.contains(Cost.TOO_SLOW) ? Cost.TOO_SLOW : contender.run(scratch));
      }
    }
    Map<Contender, Cost> medians = new LinkedHashMap<>();
    costs.forEach(
        (contender, own) ->
            medians.put(
                contender,
                own.stream()
                    .sorted(Comparator.comparingDouble(Cost::seconds))
                    .toList()
                    .get(RUNS / 2)));
    return new Race(medians);
  }

  Cost of(Contender contender) {
    return Objects.requireNonNull(medians.get(contender));
  }

  /** Prints a row of the table: our cost, each peer's, and our time over the fastest one's. */
  void printRow(String work, Contender ours, List<Contender> peers) {
    double fastest = peers.stream().mapToDouble(peer -> of(peer).seconds()).min().orElseThrow();
    List<String> others = peers.stream().map(peer -> peer.name() + " " + of(peer)).toList();
    double ratio = of(ours).seconds() / Math.min(fastest, Contender.PATIENCE_SECONDS);
    System.out.printf(
        "| %s | %s | %s | %s%.2f |%n",
        work,
        of(ours),
        String.join("; ", others),
        Double.isInfinite(fastest) ? "under " : "",
        ratio);
  }
}
