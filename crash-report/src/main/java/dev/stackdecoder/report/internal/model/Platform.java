package dev.stackdecoder.report.internal.model;

import org.jspecify.annotations.Nullable;

/**
 * Where the process ran.
 *
 * @param arch spelled as {@link dev.stackdecoder.spi.Image#architecture} spells it
 * @param runtimeName such as {@code OpenJDK Runtime Environment Temurin-21.0.5+11}
 * @param major the Java feature version, or 0
 * @param version the runtime's build, such as {@code 17.0.15+6}
 * @param vmInfo the sentence that the VM's library holds about its own build
 */
public record Platform(
    @Nullable String os,
    @Nullable String arch,
    @Nullable String runtimeName,
    int major,
    @Nullable String version,
    @Nullable String vmInfo) {

  public boolean isWindows() {
    return "windows".equals(os);
  }

  public boolean isBigEndian() {
    return "ppc".equals(arch)
        || "ppc64".equals(arch)
        || "s390x".equals(arch)
        || "sparc".equals(arch)
        || "sparcv9".equals(arch);
  }
}
