package dev.stackdecoder.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackdecoder.testing.Command;
import dev.stackdecoder.testing.CrossBuilds;
import dev.stackdecoder.testing.Resources;
import dev.stackdecoder.testing.Slow;
import dev.stackdecoder.testing.Wine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands on PE and PDB files, and on the log of a Windows JVM that crashed under Wine. */
@Slow
class WindowsIT {
  private static final String POKE = "[portable.dll+0x100b]  demo::poke+0xb  (portable.cpp:22)";
  private static final String INLINED = "inlined: demo::store  (inline.h:4)";

  @TempDir static Path folder;
  private static Path dll;
  private static Path pdb;
  private static Path other;
  private static Path log;

  @BeforeAll
  static void crash() throws IOException {
    dll = CrossBuilds.dll(CrossBuilds.sample(folder.resolve("my build (1)")), "x86_64");
    pdb = dll.resolveSibling("portable.pdb");
    other = CrossBuilds.dll(CrossBuilds.sample(folder.resolve("other")), "x86_64", "-DSEED=9");
    // Like a user's machine, the one that crashes has no PDB.
    Path shipped = copy(dll, "shipped");
    Path source = Resources.copy("/agent/Crash.java", folder);
    Command.of(Path.of(System.getProperty("java.home"), "bin/javac"), "--release", 17, source)
        .output();
    log = folder.resolve("hs_err.log");
    Wine.java(
            List.of("-XX:ErrorFile=" + Wine.path(log), "-XX:-CreateCoredumpOnCrash"),
            List.of("-cp", Wine.path(folder), "Crash", Wine.path(shipped)))
        .run();
    assertThat(log).content().contains("EXCEPTION_ACCESS_VIOLATION").doesNotContain("demo::poke");
    Files.delete(shipped);
  }

  @Test
  void reportResolvesTheCrashFromThePdb() {
    assertThat(Stackdecoder.command("report", "--symbols", dll.getParent(), log).output())
        .contains(POKE, INLINED);
    assertThat(Stackdecoder.command("report", "--json", "--symbols", dll.getParent(), log).output())
        .contains("\"match\":\"code-bytes\"", "\"signature\":\"demo::store");
  }

  @Test
  void reportRefusesThePdbOfAnotherBuild() throws IOException {
    copy(dll, "mixed");
    Path mixed = copy(other.resolveSibling("portable.pdb"), "mixed").getParent();
    Command.Result result = Stackdecoder.command("report", "--symbols", mixed, log).run();
    assertThat(result.out()).doesNotContain("demo::poke");
    assertThat(result.err()).contains("portable.pdb", "another build");
  }

  @Test
  void reportRefusesTheDllOfAnotherBuild() {
    assertThat(
            Stackdecoder.command("report", "--json", "--symbols", other.getParent(), log).output())
        .contains("module-mismatch")
        .doesNotContain("demo::poke");
  }

  @Test
  void decodesInformsAndIndexes() {
    assertThat(Stackdecoder.command("decode", "-e", dll, "18000100b").output())
        .contains(POKE, INLINED);
    assertThat(Stackdecoder.command("decode", "-e", pdb, "100b").output())
        .contains("demo::poke+0xb", INLINED);
    assertThat(Stackdecoder.command("info", dll).output()).contains("x86_64", pdb.toString());
    assertThat(Stackdecoder.command("index", dll, pdb).run().status()).isZero();
  }

  @Test
  void truncatedPdbGetsOneLine() throws IOException {
    Path cut = Files.write(folder.resolve("cut.pdb"), Arrays.copyOf(Files.readAllBytes(pdb), 9000));
    Command.Result result = Stackdecoder.command("decode", "-e", cut, "100b").run();
    assertThat(result.status()).isOne();
    assertThat(result.err()).hasLineCount(1).contains("cut.pdb", "truncated");
  }

  @Test
  void cmdScriptWorksWithSpacesInPaths() throws IOException {
    Path programs = Files.createDirectory(folder.resolve("Program Files (x86)"));
    Path home = Files.createSymbolicLink(programs.resolve("stack decoder"), Stackdecoder.HOME);
    Path jdk = Files.createSymbolicLink(programs.resolve("my jdk"), Wine.jdk());
    String script = "call \"%s\" report --cache-dir \"%s\" --symbols \"%s\" \"%s\"\r\n";
    Path caller =
        Files.writeString(
            folder.resolve("caller.cmd"),
            script.formatted(
                Wine.path(home.resolve("bin/stackdecoder.cmd")),
                Wine.path(folder.resolve("my cache")),
                Wine.path(dll.getParent()),
                Wine.path(log)));
    assertThat(
            Wine.command("cmd", "/c", Wine.path(caller)).env("JAVA_HOME", Wine.path(jdk)).output())
        .contains(POKE, INLINED);
    // A link out of a temporary folder makes JUnit warn.
    Files.delete(home);
    Files.delete(jdk);
  }

  private static Path copy(Path file, String into) throws IOException {
    return Files.copy(
        file, Files.createDirectories(folder.resolve(into)).resolve(file.getFileName()));
  }
}
