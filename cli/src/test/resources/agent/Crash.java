public class Crash {
  static native int crash(int value);

  public static void main(String[] arguments) {
    System.load(arguments[0]);
    crash(1);
  }
}
