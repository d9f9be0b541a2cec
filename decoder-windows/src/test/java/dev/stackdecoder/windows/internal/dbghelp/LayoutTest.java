package dev.stackdecoder.windows.internal.dbghelp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackdecoder.testing.Command;
import dev.stackdecoder.testing.Tools;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Wine accepts wrong sizes, so a compiler checks them against the headers. */
class LayoutTest {
  @ParameterizedTest
  @CsvSource({"i686,4", "x86_64,8", "aarch64,8"})
  void agreesWithTheHeaders(String architecture, int pointerSize) {
    Tools.assumeLinux();
    Layout.Line line = Layout.Line.of(pointerSize);
    String checks =
        Map.ofEntries(
                Map.entry("sizeof(IMAGEHLP_SYMBOL64)", Layout.SYMBOL_SIZEOF),
                at("IMAGEHLP_SYMBOL64, MaxNameLength", Layout.SYMBOL_MAX_NAME_LENGTH),
                at("IMAGEHLP_SYMBOL64, Name", Layout.SYMBOL_NAME),
                Map.entry("sizeof(SYMBOL_INFOW)", Layout.INFO_SIZEOF),
                at("SYMBOL_INFOW, Size", Layout.INFO_SIZE),
                at("SYMBOL_INFOW, Address", Layout.INFO_ADDRESS),
                at("SYMBOL_INFOW, Tag", Layout.INFO_TAG),
                at("SYMBOL_INFOW, MaxNameLen", Layout.INFO_MAX_NAME_LEN),
                at("SYMBOL_INFOW, Name", Layout.INFO_NAME),
                at("IMAGEHLP_MODULEW64, SymType", Layout.MODULE_SYM_TYPE),
                at("IMAGEHLP_MODULEW64, PdbUnmatched", Layout.MODULE_PDB_UNMATCHED),
                Map.entry(
                    "(offsetof(IMAGEHLP_MODULEW64, Publics) + 4 + 7) / 8 * 8",
                    Layout.MODULE_SIZEOF),
                Map.entry("sizeof(IMAGEHLP_LINEW64)", line.sizeOf()),
                at("IMAGEHLP_LINEW64, LineNumber", line.lineNumber()),
                at("IMAGEHLP_LINEW64, FileName", line.fileName()),
                at("IMAGEHLP_LINEW64, Address", line.address()))
            .entrySet()
            .stream()
            .map(
                check ->
                    "_Static_assert(" + check.getKey() + " == " + check.getValue() + ", \"\");")
            .collect(Collectors.joining("\n"));
    Path headers = Tools.existing(Path.of("/usr/share/mingw-w64/include"));
    String target = "--target=" + architecture + "-w64-mingw32";
    Command.Result result =
        Command.tool("clang", target, "-isystem", headers, "-fsyntax-only", "-xc", "-")
            .input("#include <windows.h>\n#include <stddef.h>\n#include <dbghelp.h>\n" + checks)
            .run();
    assertThat(result.status()).as(result.err()).isZero();
  }

  private static Map.Entry<String, Integer> at(String field, int offset) {
    return Map.entry("offsetof(" + field + ")", offset);
  }
}
