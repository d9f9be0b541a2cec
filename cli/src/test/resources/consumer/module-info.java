module consumer {
  requires com.sun.jna;
  requires dev.stackdecoder.client;
  requires java.management;
}
