package dev.stackdecoder.client.internal.report;

import static java.lang.System.getProperty;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.time.Instant;
import java.util.Locale;

/** What the JVM says of itself and its machine. */
final class SystemSections {
  private SystemSections() {}

  static void version(Page page) {
    page.line(
        "# JRE version: "
            + getProperty("java.runtime.name")
            + " ("
            + getProperty("java.version")
            + ") (build "
            + getProperty("java.runtime.version")
            + ")");
    page.line(
        "# Java VM: "
            + getProperty("java.vm.name")
            + " ("
            + getProperty("java.vm.version")
            + ", "
            + getProperty("java.vm.info")
            + ", "
            + platform()
            + ")");
  }

  /** HotSpot's spelling, such as {@code linux-amd64}. */
  private static String platform() {
    String name = getProperty("os.name").toLowerCase(Locale.ROOT);
    String system = name.startsWith("windows") ? "windows" : name.startsWith("mac") ? "bsd" : name;
    return system + "-" + getProperty("os.arch");
  }

  static void heap(Page page) {
    page.line("Heap:");
    usage(page, "whole heap", ManagementFactory.getMemoryMXBean().getHeapMemoryUsage());
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      usage(page, pool.getName(), pool.getUsage());
    }
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      page.line(
          " "
              + collector.getName()
              + ": "
              + collector.getCollectionCount()
              + " collections, "
              + collector.getCollectionTime()
              + " ms");
    }
  }

  private static void usage(Page page, String name, MemoryUsage usage) {
    String limit = usage.getMax() < 0 ? "" : ", max " + usage.getMax() / 1024 + "K";
    page.line(
        " "
            + name
            + ": used "
            + usage.getUsed() / 1024
            + "K, committed "
            + usage.getCommitted() / 1024
            + "K"
            + limit);
  }

  static void arguments(Page page) {
    page.line("VM Arguments:");
    page.line(
        "jvm_args: " + String.join(" ", ManagementFactory.getRuntimeMXBean().getInputArguments()));
    page.line("java_command: " + getProperty("sun.java.command", "<unknown>"));
    String classPath = getProperty("java.class.path", "");
    page.line("java_class_path (initial): " + (classPath.isEmpty() ? "<not set>" : classPath));
  }

  static void system(Page page) {
    page.line(
        "OS: "
            + getProperty("os.name")
            + " "
            + getProperty("os.version")
            + " "
            + getProperty("os.arch"));
    page.line("CPU: " + Runtime.getRuntime().availableProcessors() + " available");
    double load = ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage();
    if (load >= 0) {
      page.line(String.format(Locale.ROOT, "load average: %.2f", load));
    }
    page.line(
        "Time: "
            + Instant.now()
            + " elapsed time: "
            + ManagementFactory.getRuntimeMXBean().getUptime() / 1000.0
            + " seconds");
  }
}
