package dev.stackdecoder.cli;

import dev.stackdecoder.core.internal.Engine;
import dev.stackdecoder.core.internal.ModuleDecoder;
import dev.stackdecoder.core.internal.ModuleFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(name = "index", description = "Build the whole index of files into the cache.")
final class IndexCommand extends FileCommand {
  IndexCommand(Streams streams) {
    super(streams);
  }

  @Override
  Map<String, Object> examine(Engine engine, ModuleFile file) {
    ModuleDecoder decoder = engine.decoder(file);
    Path index = decoder.indexAll();
    decoder.warnings().forEach(streams::warn);
    failed |= decoder.debugInfoLost();
    Map<String, Object> facts = new LinkedHashMap<>();
    facts.put("file", file.toString());
    facts.put("architecture", file.image().architecture());
    facts.put("lines", decoder.module().debugInfoFile() != null && !decoder.debugInfoLost());
    if (index != null) {
      facts.put("index", index.toString());
    } else if (decoder.warnings().isEmpty()) {
      streams.warn(
          "the index of "
              + file
              + " could not be kept: "
              + engine.settings().cacheDirectory()
              + " is read-only or full; pick another with --cache-dir");
    }
    return facts;
  }

  @Override
  void printText(Map<String, Object> facts) throws IOException {
    streams.println(
        facts.get("file")
            + " ("
            + facts.get("architecture")
            + (Boolean.TRUE.equals(facts.get("lines")) ? "" : ", names only")
            + "): "
            + facts.getOrDefault("index", "not cached"));
  }
}
