package dev.stackdecoder.cli;

import dev.stackdecoder.Frame;
import dev.stackdecoder.core.internal.Engine;
import dev.stackdecoder.core.internal.ModuleDecoder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "decode", description = "Decode hex addresses of a binary or debug file.")
final class DecodeCommand implements Callable<Integer> {
  private final Streams streams;
  private final Set<String> warned = new HashSet<>();
  private boolean failed;

  @Mixin SymbolOptions options;

  @Option(
      names = {"-e", "--exe"},
      paramLabel = "FILE",
      required = true,
      description = "A binary, a debug file, a dSYM or a PDB.")
  Path file;

  @Option(
      names = "--relative",
      description =
          "Addresses are offsets from the load base, as in a crash log, and not the file's virtual addresses.")
  boolean relative;

  @Option(names = "--arch", paramLabel = "NAME", description = "The slice of a universal file.")
  @Nullable String architecture;

  @Parameters(paramLabel = "ADDRESS", description = "Read from standard input when none is given.")
  List<String> words = new ArrayList<>();

  DecodeCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public Integer call() throws IOException {
    try (Engine engine = options.engine(streams)) {
      ModuleDecoder decoder =
          architecture == null ? engine.open(file) : engine.open(file, architecture);
      FramePrinter printer = FramePrinter.of(streams, options.json);
      if (words.isEmpty()) {
        Words input = new Words(streams.in());
        for (List<String> batch = input.nextBatch(); !batch.isEmpty(); batch = input.nextBatch()) {
          answer(batch, decoder, printer);
        }
      } else {
        answer(words, decoder, printer);
      }
      return failed || decoder.debugInfoLost() ? Main.FAILED : 0;
    }
  }

  private void answer(List<String> batchWords, ModuleDecoder decoder, FramePrinter printer)
      throws IOException {
    AddressBatch batch = new AddressBatch(batchWords);
    long[] addresses = batch.addresses();
    prepare(decoder, addresses);
    for (int word = 0, next = 0; word < batchWords.size(); word++) {
      if (batch.isBad(word)) {
        failed = true;
        streams.warn(batchWords.get(word) + ": " + AddressBatch.NO_ADDRESS);
        printer.badAddress(batchWords.get(word), AddressBatch.NO_ADDRESS);
      } else {
        long address = addresses[next++];
        Frame frame = relative ? decoder.decode(address) : decoder.decodeVirtualAddress(address);
        printer.frame(frame);
      }
    }
    printer.flush();
  }

  private void prepare(ModuleDecoder decoder, long[] addresses) {
    long[] offsets = addresses.clone();
    for (int i = 0; !relative && i < offsets.length; i++) {
      offsets[i] = decoder.offsetOf(offsets[i]);
    }
    decoder.prepare(offsets);
    for (String warning : decoder.warnings()) {
      if (warned.add(warning)) {
        streams.warn(warning);
      }
    }
  }
}
