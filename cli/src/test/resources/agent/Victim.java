import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Loads a copy of a library, deletes it as JNI loaders do, and ends in the given way. */
public class Victim {
  static native int die(int way);

  public static void main(String[] arguments) throws Exception {
    Path copy = Files.createTempFile(Path.of("").toAbsolutePath(), "unpacked", ".so");
    Files.write(copy, Files.readAllBytes(Path.of(arguments[0])));
    System.load(copy.toString());
    if (arguments.length > 2) {
      System.out.println("loaded " + copy.getFileName());
      while (!Files.exists(Path.of(arguments[2]))) {
        Thread.sleep(20);
      }
    }
    Files.delete(copy);
    int way = List.of("segv", "throw", "free", "overflow").indexOf(arguments[1]);
    if (way >= 0) {
      die(way);
    }
  }
}
