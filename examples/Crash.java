/** Crashes the JVM in libdemo.so. */
public final class Crash {
  private static native int poke(long address, int value);

  private static void update(long address) {
    poke(address, 20);
  }

  public static void main(String[] arguments) {
    System.loadLibrary("demo");
    long neverAllocated = 0;
    update(neverAllocated);
  }
}
