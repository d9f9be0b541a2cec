package dev.stackdecoder.report.internal.resolve;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.stackdecoder.UnreadableFileException;
import dev.stackdecoder.core.internal.Engine;
import dev.stackdecoder.core.internal.Folders;
import dev.stackdecoder.core.internal.ModuleFile;
import dev.stackdecoder.core.internal.Source;
import dev.stackdecoder.core.internal.fetch.PublishedArchive;
import dev.stackdecoder.core.internal.match.Evidence;
import dev.stackdecoder.core.internal.match.ModuleCheck;
import dev.stackdecoder.core.internal.match.Verdict;
import dev.stackdecoder.report.internal.model.Crash;
import dev.stackdecoder.report.internal.model.ModuleName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The libraries of the JDK that crashed: among those installed here, and from its vendor. */
final class JdkFiles {
  /** Up to JDK 8, libraries lie under {@code jre}, and on Linux in a folder for their CPU. */
  private static final List<String> LIBRARY_FOLDERS =
      List.of("lib", "bin", "jre/lib", "jre/bin", "jre/lib/amd64", "jre/lib/aarch64", "lib/amd64");

  private final Engine engine;
  private final Crash crash;
  private final UserFolders user;
  private @Nullable List<Path> installed;

  JdkFiles(Engine engine, Crash crash, UserFolders user) {
    this.engine = engine;
    this.crash = crash;
    this.user = user;
  }

  /** The files of a name in the installed JDKs that may be the build that crashed. */
  List<Path> installed(String name) {
    if (installed == null) {
      Set<Path> homes = new LinkedHashSet<>();
      for (Path home : user.jdkHomes()) {
        try {
          if (hasTheVersion(home) && mayHaveTheVm(home)) {
            homes.add(home.toRealPath());
          }
        } catch (IOException | UnreadableFileException e) {
          // It is no JDK, or none that can be read.
        }
      }
      installed = List.copyOf(homes);
    }
    return installed.stream().flatMap(home -> libraries(home, name).stream()).toList();
  }

  private boolean hasTheVersion(Path home) throws IOException {
    Path release = home.resolve("release");
    Matcher version =
        Pattern.compile("(?m)^JAVA_VERSION=\"([^\"]+)\"")
            .matcher(Files.isRegularFile(release) ? Files.readString(release, ISO_8859_1) : "");
    return version.find()
        && String.valueOf(crash.platform().version())
            .matches(Pattern.quote(version.group(1)) + "([-+].*)?");
  }

  /**
   * Only the VM's library says who built a JDK and when. A report cannot tell two vendors' builds
   * of the small libraries apart, so a JDK is searched only if its VM fits.
   */
  private boolean mayHaveTheVm(Path home) {
    for (String name : List.of("libjvm.so", "libjvm.dylib", "jvm.dll")) {
      for (Path path : libraries(home, name)) {
        Evidence evidence = ModuleEvidence.of(crash, ModuleName.of(name), List.of());
        for (ModuleFile vm : engine.images(path)) {
          if (ModuleCheck.check(vm.bytes(), vm.image(), evidence) instanceof Verdict.Fits) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private static List<Path> libraries(Path home, String name) {
    List<Path> found = new ArrayList<>();
    for (String folder : LIBRARY_FOLDERS) {
      for (String below : List.of("", "/server", "/client", "/jli")) {
        found.addAll(Folders.resolve(home, folder + below + "/" + name));
      }
    }
    return found.stream().filter(Files::isRegularFile).toList();
  }

  /** The files of the vendor's JDK; null if they are not in the cache and cannot be fetched. */
  @Nullable Source vendorBinaries() {
    return open(JdkRelease::binaries);
  }

  /** Lets binaries find the vendor's debug files, if those can be had. */
  void openVendorSymbols() {
    open(JdkRelease::symbols);
  }

  private @Nullable Source open(Function<JdkRelease, PublishedArchive> archive) {
    JdkRelease release = JdkRelease.of(crash);
    if (release != null && release.vendor().isFetched()) {
      return engine.sources().vendors().open(archive.apply(release));
    }
    engine
        .sources()
        .vendors()
        .warn(
            "nothing fetched: the report's JDK, "
                + Objects.requireNonNullElse(crash.platform().version(), "of unknown version")
                + ", is not a release of Temurin or of Microsoft");
    return null;
  }
}
