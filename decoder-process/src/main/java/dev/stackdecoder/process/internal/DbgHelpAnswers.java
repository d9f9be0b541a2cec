package dev.stackdecoder.process.internal;

import dev.stackdecoder.core.internal.Engine;
import dev.stackdecoder.core.internal.ModuleFiles;
import dev.stackdecoder.internal.DecodedFrame;
import dev.stackdecoder.process.internal.target.ProcessModule;
import dev.stackdecoder.windows.internal.dbghelp.DbgHelpDecoder;
import java.util.HashMap;
import java.util.Map;

/** Lets dbghelp answer for the modules whose PDB it has, and the engine for the others. */
final class DbgHelpAnswers {
  private final Engine engine;
  private final DbgHelpDecoder dbghelp;
  private final Map<Long, OpenModule> told = new HashMap<>();

  DbgHelpAnswers(Engine engine) {
    this.engine = engine;
    this.dbghelp = new DbgHelpDecoder(engine.settings().symbols(), engine::open);
  }

  synchronized DecodedFrame decode(OpenModule open, long address) {
    ProcessModule module = open.module;
    // dbghelp believes whatever file it is given, so it gets only one that has been checked.
    ModuleFiles files = open.files();
    if (files == null || !files.file().image().format().equals("pe")) {
      return open.decode(address);
    }
    if (!open.equals(told.put(module.base(), open))) {
      dbghelp.unload(module.base());
    }
    dbghelp.load(files.file().path(), module.base(), module.end() - module.base());
    if (!dbghelp.hasPrivateSymbols(address)) {
      return open.decode(address);
    }
    DecodedFrame frame = dbghelp.decode(address);
    if ("dbghelp".equals(frame.source())) {
      engine.meters().lookup(frame.status());
    }
    return frame.askedAs(address, module.name());
  }

  void close() {
    dbghelp.close();
  }
}
