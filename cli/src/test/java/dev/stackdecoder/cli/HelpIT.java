package dev.stackdecoder.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackdecoder.testing.Command;
import dev.stackdecoder.testing.Tools;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** The examples in each command's help, and completion in a real shell. */
class HelpIT {
  @TempDir Path folder;

  @Test
  void eachCommandHasAnExampleThatItsOwnParserTakes() {
    CommandLine root = new CommandLine(new Main(Streams.standard()).root(Main.COMMANDS));
    root.getSubcommands()
        .forEach(
            (name, command) -> {
              String help = command.getUsageMessage();
              String example =
                  help.substring(help.indexOf("Example:"))
                      .replaceAll("(?s).*stackdecoder (?=" + name + ")| >.*", "")
                      .strip();

              assertThat(root.parseArgs(example.split("\\s+")).subcommand().commandSpec().name())
                  .isEqualTo(name);
            });
  }

  @Test
  void theAgentJarsExamplesAreOnesThatItRuns() {
    Path java = Path.of(System.getProperty("java.home"), "bin/java");
    List<Object> jar =
        List.of(java, "-jar", Stackdecoder.HOME.resolve("lib/stackdecoder-agent.jar"));
    assertThat(Command.of(jar, "--help").output()).contains("  stackdecoder " + Examples.of("run"));
    assertThat(
            Command.of(jar, List.of(Examples.of("jvm-options").split(" ", -1))).in(folder).output())
        .contains("-javaagent:");
  }

  @Test
  void bashCompletesAnOption() {
    Tools.assumeLinux();
    String ask =
        "\nCOMP_WORDS=(stackdecoder report --summ) COMP_CWORD=2 COMP_LINE='stackdecoder report --summ'; _complete_stackdecoder; echo ${COMPREPLY[*]}";
    assertThat(
            Command.tool("bash").input(Stackdecoder.command("completion").output() + ask).output())
        .isEqualTo("--summary\n");
  }
}
