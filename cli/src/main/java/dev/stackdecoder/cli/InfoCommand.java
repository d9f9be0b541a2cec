package dev.stackdecoder.cli;

import dev.stackdecoder.Identity;
import dev.stackdecoder.core.internal.Engine;
import dev.stackdecoder.core.internal.ModuleFile;
import dev.stackdecoder.core.internal.ModuleFiles;
import dev.stackdecoder.internal.FrameText;
import dev.stackdecoder.spi.Image;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(name = "info", description = "Show a file's format, identity and debug information.")
final class InfoCommand extends FileCommand {
  private boolean first = true;

  InfoCommand(Streams streams) {
    super(streams);
  }

  @Override
  Map<String, Object> examine(Engine engine, ModuleFile file) {
    Image image = file.image();
    ModuleFiles module = engine.module(file);
    module.refusals().forEach(streams::warn);
    Map<String, Object> facts = new LinkedHashMap<>();
    facts.put("file", file.toString());
    facts.put("format", image.format());
    facts.put("architecture", image.architecture());
    Identity identity = image.identity();
    if (identity != null) {
      facts.put("identityKind", identity.kind());
      facts.put("identity", identity.hex());
    }
    facts.put("loadBase", FrameText.hex(image.loadBase()));
    facts.putAll(image.details());
    facts.put("code", file.has(Image.Content.CODE));
    facts.put("privateSymbols", module.hasPrivateSymbols());
    facts.put("lines", module.debugInfoFile() != null);
    ModuleFile debugFile = module.debugFile() != null ? module.debugFile() : module.debugInfoFile();
    if (debugFile != null) {
      facts.put("debugFile", debugFile.toString());
    }
    return facts;
  }

  @Override
  void printText(Map<String, Object> facts) throws IOException {
    if (!first) {
      streams.println("");
    }
    first = false;
    for (Map.Entry<String, Object> fact : facts.entrySet()) {
      String label = fact.getKey().replaceAll("([A-Z])", " $1").toLowerCase(Locale.ROOT);
      Object value =
          fact.getValue() instanceof Boolean yes ? (yes ? "yes" : "no") : fact.getValue();
      streams.println(
          String.format("%-20s %s", label + ":", FrameText.printable(value.toString())));
    }
  }
}
