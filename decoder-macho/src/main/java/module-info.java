/** Reads Mach-O files, universal files and dSYM bundles. */
module dev.stackdecoder.macho {
  requires dev.stackdecoder.api;
  requires dev.stackdecoder.dwarf;

  provides dev.stackdecoder.spi.Backend with
      dev.stackdecoder.macho.internal.MachOBackend;
}
