package dev.stackdecoder.core.internal.match;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.stackdecoder.spi.ByteSource;
import dev.stackdecoder.spi.Image;
import org.jspecify.annotations.Nullable;

/**
 * Compares a log's {@code vm_info} with the same sentence in the VM's library: {@code OpenJDK
 * 64-Bit Server VM (17.0.15+6) for linux-amd64 JRE (17.0.15+6), built on May 1 2025 09:21:09 by
 * "user" with gcc 12.2.0}. The builder's name is left out, since scrubbing changes it.
 */
final class VmVersion {
  private static final String MARK = "), built on ";
  private static final int CHUNK = 1 << 20;
  private static final int LONGEST_SENTENCE = 1024;

  private VmVersion() {}

  static Finding check(ByteSource file, Image image, Evidence evidence) {
    String reported = evidence.vmInfo();
    String version = evidence.vmVersion();
    if ((reported == null && version == null) || !image.contents().contains(Image.Content.CODE)) {
      return Finding.NOTHING;
    }
    String own = sentence(file, image.architecture());
    if (own == null) {
      return Finding.NOTHING;
    }
    if (reported != null && reported.contains(MARK)) {
      // A log that is cut off in this line has only its start.
      return essence(own).startsWith(essence(reported))
          ? Finding.agrees(ModuleCheck.STRONG + ModuleCheck.WEAK)
          : Finding.contradicts("is " + essence(own.substring(own.indexOf("JRE ("))));
    }
    // Vendors build one version differently, so agreement is weak. A short form such as 8.0_252
    // stands in the header of an early crash, so only the feature versions from 9 on can disagree.
    if (version == null || own.contains("JRE (" + version)) {
      return Finding.agrees(version == null ? 0 : ModuleCheck.WEAK);
    }
    return version.matches("[1-9]\\d\\.0\\.\\d+\\+.*")
        ? Finding.contradicts("is " + essence(own.substring(own.indexOf("JRE ("))))
        : Finding.NOTHING;
  }

  private static String essence(String sentence) {
    String text = sentence;
    for (String next : new String[] {" by ", " with "}) {
      int at = text.indexOf(next, text.indexOf(MARK));
      text = at < 0 ? text : text.substring(0, at);
    }
    return text.replaceAll("\\s+", " ");
  }

  /** A universal file has one sentence for each CPU. */
  private static @Nullable String sentence(ByteSource file, String architecture) {
    String otherCpu = architecture.equals("x86_64") ? "-aarch64 JRE" : "-amd64 JRE";
    byte[] buffer = new byte[CHUNK + 2 * LONGEST_SENTENCE];
    for (long position = 0; position < file.size(); position += CHUNK) {
      int length = (int) Math.min(buffer.length, file.size() - position);
      file.read(position, buffer, 0, length);
      String text = new String(buffer, 0, length, ISO_8859_1);
      for (int at = text.indexOf(MARK); at >= 0; at = text.indexOf(MARK, at + 1)) {
        int start = text.lastIndexOf(0, at) + 1;
        int end = text.indexOf(0, at);
        if (start == 0 || end < 0) {
          at = end < 0 ? length : end;
          continue;
        }
        String sentence = text.substring(start, end);
        if (sentence.contains("JRE (") && !sentence.contains(otherCpu)) {
          // Whatever the linker put before the sentence need not end in a zero.
          int name = Math.max(sentence.indexOf("OpenJDK"), sentence.indexOf("Java HotSpot"));
          return sentence.substring(Math.max(name, 0));
        }
        at = end;
      }
    }
    return null;
  }
}
