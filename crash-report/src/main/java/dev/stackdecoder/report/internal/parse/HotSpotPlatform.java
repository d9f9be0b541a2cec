package dev.stackdecoder.report.internal.parse;

import dev.stackdecoder.report.internal.model.LogText;
import dev.stackdecoder.report.internal.model.Mapping;
import dev.stackdecoder.report.internal.model.ModuleName;
import dev.stackdecoder.report.internal.model.Platform;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Collects the system, CPU and JDK from whichever lines of an hs_err log are there. */
final class HotSpotPlatform {
  private static final List<String> SYSTEMS = List.of("linux", "windows", "bsd", "solaris", "aix");
  private static final int LONGEST_LINE = 1000;

  private String jreLine = "";
  private String vmLine = "";
  private @Nullable String vmInfo;
  private boolean otherBsd;
  private boolean bigEndian;

  void read(String line) {
    if (line.length() > LONGEST_LINE) {
      return;
    }
    if (line.startsWith("JRE version:")) {
      jreLine = LogText.unicode(Words.after(line, "JRE version:"));
    } else if (line.startsWith("Java VM:")) {
      vmLine = LogText.unicode(Words.after(line, "Java VM:"));
      bigEndian = result(List.of(), List.of()).isBigEndian();
    } else if (line.startsWith("vm_info:")) {
      vmInfo = LogText.unicode(Words.after(line, "vm_info:"));
    } else if (line.startsWith("uname:")) {
      otherBsd = line.contains("BSD ") && !line.contains("Darwin");
    }
  }

  boolean isBigEndian() {
    return bigEndian;
  }

  Platform result(Collection<ModuleName> modules, List<Mapping> mappings) {
    String os = null;
    String arch = null;
    for (String word : Words.split((vmLine + " " + vmInfo).replace(')', ' '), LONGEST_LINE)) {
      int dash = word.indexOf('-');
      if (dash > 0 && SYSTEMS.contains(word.substring(0, dash))) {
        os = word.startsWith("bsd") && !otherBsd ? "macos" : word.substring(0, dash);
        arch = architecture(word.substring(dash + 1).replace(",", ""));
      }
    }
    if (os == null && !mappings.isEmpty()) {
      os = mappings.get(0).permissions() != null ? "linux" : systemOf(mappings.get(0).path());
    }
    for (ModuleName module : modules) {
      os = os == null ? systemOf(module.name()) : os;
    }
    String version = version();
    int end = jreLine.lastIndexOf(" (", jreLine.lastIndexOf(" (") - 1);
    String name = end <= 0 ? null : jreLine.substring(0, end).trim();
    return new Platform(os, arch, name, major(version), version, vmInfo);
  }

  private @Nullable String version() {
    String build = Words.between(jreLine, "build ", ")");
    if (build != null && !build.isEmpty()) {
      return build;
    }
    String inVmInfo = vmInfo == null ? null : Words.between(vmInfo, "JRE (", ")");
    if (inVmInfo != null) {
      return inVmInfo;
    }
    if (!jreLine.isEmpty()) {
      return jreLine.contains("(") ? Words.between(jreLine, "(", ")") : jreLine;
    }
    // Up to JDK 6 the VM had the version of the JDK.
    String vm = Words.between(vmLine, "(1.", " ");
    return vm == null ? null : "1." + vm;
  }

  private static int major(@Nullable String version) {
    return version == null ? 0 : Words.smallNumber(version, version.startsWith("1.") ? 2 : 0, 0);
  }

  private String architecture(String word) {
    return switch (word) {
      case "amd64" -> "x86_64";
      case "i386", "i586" -> "x86";
      case "aarch32" -> "arm";
      case "sparc" -> vmLine.contains("64-Bit") ? "sparcv9" : "sparc";
      case "s390" -> "s390x";
      default -> word;
    };
  }

  private static @Nullable String systemOf(String file) {
    String lower = file.toLowerCase(Locale.ROOT);
    if (lower.endsWith(".dll") || lower.endsWith(".exe")) {
      return "windows";
    }
    if (lower.endsWith(".dylib") || lower.endsWith(".jnilib")) {
      return "macos";
    }
    return lower.endsWith(".so") || lower.contains(".so.") ? "linux" : null;
  }
}
