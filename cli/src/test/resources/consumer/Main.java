package consumer;

import com.sun.jna.Function;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import dev.stackdecoder.Frame;
import dev.stackdecoder.client.ErrorReport;
import dev.stackdecoder.process.EntryPoints;
import dev.stackdecoder.process.ProcessDecoder;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.ObjectName;

public class Main {
  static native long ownFunction();

  static int hot(int value) {
    return value * 31;
  }

  public static void main(String[] arguments) throws Exception {
    System.load(arguments[0]);
    String vm = Platform.isWindows() ? "jvm" : System.getProperty("java.home") + "/lib/server/libjvm.so";
    try (ProcessDecoder process = ProcessDecoder.open();
        EntryPoints points = process.entryPoints()) {
      for (Frame frame :
          process.decodeAll(
              ownFunction(),
              Pointer.nativeValue(Function.getFunction(Platform.C_LIBRARY_NAME, "qsort")),
              Pointer.nativeValue(Function.getFunction(vm, "JVM_DefineClass")),
              compiledMethod(),
              16)) {
        System.out.println(frame.source() + " " + frame);
      }
      byte[] name = new byte[7];
      Function.getFunction(new Pointer(points.decode())).invokeInt(new Object[] {ownFunction(), name, 7L, null});
      System.out.println("from C: " + new String(name, 0, 6, "UTF-8"));
      System.out.println(process.capabilities());
      ErrorReport.of("on purpose", ownFunction(), process).writeInto(Path.of(arguments[1]));
    }
  }

  private static long compiledMethod() throws Exception {
    ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
    while (true) {
      for (int i = 0; i < 1000; i++) {
        hot(i);
      }
      Object list = ManagementFactory.getPlatformMBeanServer().invoke(commands, "compilerCodelist", null, null);
      Matcher entry = Pattern.compile("Main.hot\\(I\\)I \\[\\w+, 0x(\\w+)").matcher(list.toString());
      if (entry.find()) {
        return Long.parseLong(entry.group(1), 16);
      }
    }
  }
}
