/** Writes error reports of a running JVM. */
module dev.stackdecoder.client {
  requires transitive dev.stackdecoder.process;
  requires dev.stackdecoder.report;
  requires java.management;

  exports dev.stackdecoder.client;
}
