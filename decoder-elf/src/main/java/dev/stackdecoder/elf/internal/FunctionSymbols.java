package dev.stackdecoder.elf.internal;

import dev.stackdecoder.internal.AddressRanges;
import dev.stackdecoder.internal.Cursor;
import dev.stackdecoder.internal.NameBudget;
import dev.stackdecoder.spi.SymbolSink;
import dev.stackdecoder.spi.SymbolSink.Binding;
import org.jspecify.annotations.Nullable;

/** Picks the symbols that name code out of a file's symbol tables. */
final class FunctionSymbols {
  private static final int STT_NOTYPE = 0;
  private static final int STT_FUNC = 2;
  private static final int STT_GNU_IFUNC = 10;
  private static final int STB_LOCAL = 0;
  private static final int STB_WEAK = 2;
  private static final int SHN_LORESERVE = 0xff00;
  private static final int SHN_XINDEX = 0xffff;
  private static final int STUB_GROUP_DIGITS = 8;
  private static final String PLT_CALL = ".plt_call.";

  private final ElfFile file;
  private final AddressRanges code;
  private final SymbolSink sink;
  private final NameBudget names;

  /** On ppc64 ELFv1 a function's symbol points to its descriptor in this section. */
  private final @Nullable Section descriptors;

  private final @Nullable Cursor descriptorBytes;

  FunctionSymbols(ElfFile file, AddressRanges code, NameBudget names, SymbolSink sink) {
    this.names = names;
    this.file = file;
    this.code = code;
    this.sink = sink;
    this.descriptors = file.machine == Machine.PPC64 ? file.section(".opd") : null;
    this.descriptorBytes = descriptors == null ? null : file.cursor(descriptors);
  }

  void stream(int tableType, String source) {
    Section section = file.sectionOfType(tableType);
    if (section == null) {
      return;
    }
    SymbolTable table = new SymbolTable(file, section, names);
    boolean listsAllFunctions = tableType == Section.SYMTAB && !lacksDescriptors();
    for (long index = 1, count = table.count(); index < count; index++) {
      table.moveTo(index);
      streamEntry(table, listsAllFunctions, source);
    }
  }

  /** A debug file has the symbols, but not the descriptors that say where their code is. */
  private boolean lacksDescriptors() {
    return file.machine == Machine.PPC64
        && descriptors == null
        && file.sections.stream().anyMatch(section -> section.name().equals(".opd"));
  }

  private void streamEntry(SymbolTable symbol, boolean listsAllFunctions, String source) {
    boolean isFunction = symbol.type() == STT_FUNC || symbol.type() == STT_GNU_IFUNC;
    boolean defined =
        symbol.sectionIndex != 0
            && (symbol.sectionIndex < SHN_LORESERVE || symbol.sectionIndex == SHN_XINDEX);
    if (!defined || !(isFunction || symbol.type() == STT_NOTYPE)) {
      return;
    }
    long start = isFunction ? entryPoint(symbol.value) : symbol.value;
    if (!sink.wantsSymbols(start, start + 1)) {
      return;
    }
    Section home =
        file.hasSectionHeaders && symbol.sectionIndex < file.sections.size()
            ? file.sections.get(symbol.sectionIndex)
            : null;
    // Markers such as _etext stand at the end of their section, where the next one starts.
    if (!code.contains(start)
        || (!isFunction && home != null && !(home.isCode() && home.contains(start)))) {
      return;
    }
    String name = file.machine == Machine.PPC64 ? stubName(symbol.name()) : symbol.name();
    if (name.isEmpty() || (!isFunction && isAssemblerMark(name))) {
      return;
    }
    Binding binding =
        !isFunction || symbol.binding() == STB_LOCAL
            ? Binding.LOCAL
            : symbol.binding() == STB_WEAK ? Binding.WEAK : Binding.GLOBAL;
    long codeEnd =
        home != null && home.contains(start) ? home.end() : code.end(code.firstEndingAfter(start));
    if (symbol.size > 0) {
      sink.symbol(name, start, start + Math.min(symbol.size, codeEnd - start), binding, source);
    } else {
      sink.label(name, start, listsAllFunctions ? codeEnd : start, binding, source);
    }
  }

  /** On ppc64, GNU ld calls the stub for {@code memcpy} {@code 0000001a.plt_call.memcpy}. */
  private static String stubName(String name) {
    return name.startsWith(PLT_CALL, STUB_GROUP_DIGITS)
        ? name.substring(STUB_GROUP_DIGITS + PLT_CALL.length()) + "@plt"
        : name;
  }

  private long entryPoint(long value) {
    if (descriptors != null && descriptorBytes != null && descriptors.contains(value)) {
      return descriptorBytes.seek(value - descriptors.address()).u64();
    }
    // Bit 0 selects the Thumb or microMIPS instruction set.
    return file.machine == Machine.ARM || file.machine == Machine.MIPS ? value & ~1L : value;
  }

  /** Mapping symbols ($x, $t, $d), local labels, and the linker's and annobin's range markers. */
  private static boolean isAssemblerMark(String name) {
    return name.startsWith("$")
        || name.startsWith(".")
        || name.startsWith("__start_")
        || name.startsWith("__stop_");
  }
}
