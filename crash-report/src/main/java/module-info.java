/** Reads crash reports and resolves their frames. */
module dev.stackdecoder.report {
  requires transitive dev.stackdecoder.api;
  requires com.fasterxml.jackson.core;

  exports dev.stackdecoder.report.internal.json to
      dev.stackdecoder.client,
      dev.stackdecoder.service,
      dev.stackdecoder.cli;
}
