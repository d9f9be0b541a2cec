/** Writes error reports of a running JVM. */
module dev.stackdecoder.client {
  requires transitive dev.stackdecoder.process;
  requires dev.stackdecoder.report;
  requires com.fasterxml.jackson.core;
  requires java.management;
  requires java.net.http;

  exports dev.stackdecoder.client;
  exports dev.stackdecoder.client.internal.upload to
      dev.stackdecoder.cli;
}
