/** DWARF units, lines, inlined calls and call-frame information. */
module dev.stackdecoder.dwarf {
  requires transitive dev.stackdecoder.api;

  exports dev.stackdecoder.dwarf.internal to
      dev.stackdecoder.elf,
      dev.stackdecoder.macho,
      dev.stackdecoder.windows;
}
