/** Takes a library and the name of a bug. */
public final class Bugs {
  static native int poke(long address);

  static native int call(long address);

  static native int header(long address);

  static native int body(long address);

  static native int truncated();

  static int run(String bug) {
    switch (bug) {
      case "poke":
        return poke(16); // java-poke
      case "call":
        return call(0);
      case "header":
        return header(8);
      case "body":
        return body(8);
      default:
        return truncated();
    }
  }

  public static void main(String[] arguments) {
    System.load(arguments[0]);
    run(arguments[1]); // java-main
  }
}
