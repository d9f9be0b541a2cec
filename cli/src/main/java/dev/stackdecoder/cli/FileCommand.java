package dev.stackdecoder.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.stackdecoder.UnreadableFileException;
import dev.stackdecoder.core.internal.Engine;
import dev.stackdecoder.core.internal.ModuleFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that states facts of each image in some files. One bad file does not stop the rest. */
abstract class FileCommand implements Callable<Integer> {
  final Streams streams;
  boolean failed;

  @Mixin SymbolOptions options;

  @Option(
      names = "--arch",
      paramLabel = "NAME",
      description = "Only this slice of a universal file.")
  @Nullable String architecture;

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "A binary, a debug file, a dSYM or a PDB.")
  List<Path> files;

  FileCommand(Streams streams) {
    this.streams = streams;
  }

  /** The facts in order; each is a string or a boolean. */
  abstract Map<String, Object> examine(Engine engine, ModuleFile file);

  abstract void printText(Map<String, Object> facts) throws IOException;

  @Override
  public Integer call() throws IOException {
    try (Engine engine = options.engine(streams)) {
      for (Path path : files) {
        try {
          for (ModuleFile file :
              architecture == null
                  ? engine.images(path)
                  : List.of(engine.image(path, architecture))) {
            print(examine(engine, file));
          }
        } catch (UnreadableFileException e) {
          streams.warn(String.valueOf(e.getMessage()));
          failed = true;
        }
      }
    }
    return failed ? Main.FAILED : 0;
  }

  private void print(Map<String, Object> facts) throws IOException {
    if (options.json) {
      try (JsonGenerator json = streams.json()) {
        json.writeStartObject();
        for (Map.Entry<String, Object> fact : facts.entrySet()) {
          json.writeObjectField(fact.getKey(), fact.getValue());
        }
        json.writeEndObject();
        json.writeRaw('\n');
      }
    } else {
      printText(facts);
    }
    streams.out().flush();
  }
}
