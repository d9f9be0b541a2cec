import java.lang.reflect.Method;
import java.util.zip.Inflater;

/** Crashes in the JDK's zip library. */
public final class BadInflater {
  public static void main(String[] arguments) throws Exception {
    Method reset = Inflater.class.getDeclaredMethod("reset", long.class);
    reset.setAccessible(true);
    reset.invoke(null, 16L);
  }
}
