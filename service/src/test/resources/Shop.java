/** Takes a library, and "put" or "get" for the bug to die of. */
public final class Shop {
  static native int access(long address, int write);

  public static void main(String[] arguments) {
    System.load(arguments[0]);
    access(16, arguments[1].equals("put") ? 1 : 0);
  }
}
