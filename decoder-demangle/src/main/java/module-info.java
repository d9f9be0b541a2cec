/** Demanglers for C++, Rust and JNI names. */
module dev.stackdecoder.demangle {
  requires static transitive org.jspecify;

  exports dev.stackdecoder.demangle;
  exports dev.stackdecoder.demangle.internal to
      dev.stackdecoder.core,
      dev.stackdecoder.report,
      dev.stackdecoder.windows;
}
