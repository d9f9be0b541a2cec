package dev.stackdecoder.report.internal.scrub;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stackdecoder.core.Symbolizer;
import dev.stackdecoder.report.CrashReport;
import dev.stackdecoder.report.internal.parse.LogParser;
import dev.stackdecoder.report.internal.scrub.Scrubber.Dumps;
import dev.stackdecoder.testing.Tools;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScrubberTest {
  private static final String LOG =
      """
      # Problematic frame:
      # C  [libdemo.so+0x1106]

      Command Line: -Xmx1g -Ddb.password=open sesame -Dx=hunter22 app.Main --token tk-9 in.csv

      Host: buildbox7, AMD EPYC, 2 cores, 23G, Debian

      Current thread (0x00007f6094017340):  JavaThread "carol@buildbox7 open sesame" [id=39]
      Native frames: (J=compiled Java code, j=interpreted, Vv=VM code, C=native code)
      C  [libdemo.so+0x1106]
      j  app.Main.run(Lapp/home/carol/Job;)V+3

      Registers:
      RAX=0x000000000000002a, RBX=0x00007f6038400280

      Register to memory mapping:
      RSI=0x0000000086cc8570 is an oop: java.lang.String
       - string: "first line
      cardnumber"
       - private final 'name' 'Ljava/lang/String;' @12  "say "cardnumber""{0x0000000086cc8538} (86cc8538)
       -  14: 63 c

      Top of Stack: (sp=0x00007f609a1fe858)
      0x00007f609a1fe858:   626d756e64726163 0000000000007265   cardnumber......

      Instructions: (pc=0x00007f609b5e6106)
      0x00007f609b5e6106:   89 07 c3

      ---------------  P R O C E S S  ---------------
      Event: 1.0 Thread 0x1 Exception <a 'java/io/IOException'{0x01}: no cardnumber> (0x01)
      Event: 1.1 Loaded shared library /data/carol/libdemo.so

      Dynamic libraries:
      7f609b5e5000-7f609b5e6000 r--p 00000000 fe:00 327901   /data/carol/libdemo.so
      7f609b6e5000-7f609b6e6000 rw-s 00000000 fe:00 327902   /tmp/hsperfdata_carol/38

      jvm_args: -Xmx1g -Ddb.password=open sesame -Dx=hunter22
      java_command: app.Main --token tk-9 in.csv
      java_class_path (initial): /home/carol/app.jar

      Environment Variables:
      JAVA_TOOL_OPTIONS=-Dkey=hunter22
      second line of hunter22
      PATH=/opt/hunter22/bin

      Signal Handlers:
      uname: Linux buildbox7 6.1.0 #1 SMP x86_64
      """;

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r\r\n", "\n\n", "\n12:00:01 [app] "})
  void removesPrivateDataAndKeepsTheRest(String lineBreak) {
    String log =
        LOG.replace("second line of hunter22\n", lineBreak.equals("\n\n") ? "" : "more hunter22\n");
    String scrubbed = Scrubber.scrub(log.replace("\n", lineBreak));
    assertThat(scrubbed.replace("Lapp/home/carol/Job;", ""))
        .doesNotContain("sesame", "hunter22", "tk-9", "carol", "buildbox7", "cardnumber", "63 c");
    assertThat(scrubbed)
        .contains(
            "Command Line: -Xmx1g -Ddb.password=<removed> -Dx=<removed> app.Main --token <removed>",
            "j  app.Main.run(Lapp/home/carol/Job;)V+3" + lineBreak,
            "327901   /data/user/libdemo.so",
            "library /data/user/libdemo.so",
            "/home/user/app.jar",
            "626d756e64726163 0000000000007265" + lineBreak,
            "PATH=<removed>",
            "Signal Handlers:");
    assertThat(Scrubber.scrub(scrubbed)).isEqualTo(scrubbed);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          jvm_args: -Dfile.encoding=UTF-8 -Dmode=fast -Dport=8080 -Dconf=/etc/a.conf |
          jvm_args: -Djavax.net.ssl.keyStorePassword=changeit | jvm_args: -Djavax.net.ssl.keyStorePassword=<removed>
          jvm_args: -Dpw=a -b c -Xss1m | jvm_args: -Dpw=<removed> -Xss1m
          jvm_args: -Dapi.key=12345 -Duser.name=bo | jvm_args: -Dapi.key=<removed> -Duser.name=<removed>
          jvm_args: -javaagent:/a.jar=abc -XX:OnError=curl -u a:b | jvm_args: -javaagent:/a.jar=<removed> -XX:OnError=<removed>
          Picked up JAVA_TOOL_OPTIONS: -Dsecret=x | Picked up JAVA_TOOL_OPTIONS: -Dsecret=<removed>
          java_command: Main https://a:b@c@h/x?token=t&n=1 | java_command: Main https://<removed>@h/x?token=<removed>&n=1
          java_command: Main --accessToken a b --width 3 | java_command: Main --accessToken <removed> --width 3
          java_command: Main 4f9a0c1e77b2d3a8c5e6 | java_command: Main <removed>
          Cmdline: /system/bin/app --password hunter22 -n 3 | Cmdline: /system/bin/app --password <removed> -n 3
          Command line: '-Dx=open sesame' '--token' 'a b' '-v' 'in file' | Command line: '-Dx=<removed>' '--token' '<removed>' '-v' 'in file'
          ccstrlist OnError = curl -u a:b   {product} {command line} | ccstrlist OnError = <removed>   {product} {command line}
          0x10 - 0x20 C:\\Users\\Ann Lee\\x.dll | 0x10 - 0x20 C:\\Users\\user\\x.dll
          0x10 - 0x20 \\\\fileserver\\apps\\x.dll | 0x10 - 0x20 \\\\host\\apps\\x.dll
          0x10 /Users/ann/x.dylib | 0x10 /Users/user/x.dylib
          0x10 /home/libx.so |
          c:\\\\DOCUME~1\\\\ann\\\\x.dll | c:\\\\DOCUME~1\\\\user\\\\x.dll
          c:\\documents and settings\\ann (x) -a\\b | c:\\documents and settings\\user (x) -a\\b
          /home/ann/a /srv/Ann/b D:\\ANN\\c /anna/ann | /home/user/a /srv/user/b D:\\user\\c /anna/ann
          0x10 /home/ann/x.so | 0x10 /home/user/x.so
          0x10 /tmp/hsperfdata_ann/7 | 0x10 /tmp/hsperfdata_user/7
          open ftp://ann:pw@files | open ftp://<removed>@files
          Command Line: -Dpw=a | Command Line: -Dpw=<removed>
          JAVA_OPTS=a | JAVA_OPTS=<removed>
          JRE_HOME=a | JRE_HOME=<removed>
          CLASSPATH=a | CLASSPATH=<removed>
          LD_PRELOAD=a | LD_PRELOAD=<removed>
          DISPLAY=a | DISPLAY=<removed>
          Event: 1.0 token=a | Event: 1.0 token=<removed>
          Caused by: Authorization: Bearer a | Caused by: Authorization: Bearer <removed>
          Suppressed: pwd='a b' key=c size=3 | Suppressed: pwd=<removed> key=<removed> size=3
          '# fatal error: pin=1' | '# fatal error: pin=<removed>'
          JavaThread "pin=1" | JavaThread "pin=<removed>"
          mov r10,0x10 ; {oop("hunter22"{0x10})} | mov r10,0x10 ; {oop("<removed>"{0x10})}
          Exception <a 'E': no card> (0x1) | Exception <a 'E': <removed>> (0x1)
          Host: box7, AMD EPYC | Host: host, AMD EPYC
          uname: Linux box7 6.1.0 | uname: Linux host 6.1.0
          Host: AArch64, 4 cores, 7G |
          uname:Linux 4.15.0-24-generic #26 |
          """)
  void rewritesLine(String line, String expected) {
    String scrubbed = Scrubber.scrub(line);
    assertThat(scrubbed).isEqualTo(expected == null ? line : expected);
    assertThat(Scrubber.scrub(scrubbed)).isEqualTo(scrubbed);
  }

  @Test
  void removesTheTextOfADumpRowAtAnyAddress() {
    for (char digit : "0123456789abcdefABCDEF".toCharArray()) {
      String row = "0x00007f609a1fe85" + digit + ":   64726163";
      assertThat(Scrubber.scrub(row + "   card")).isEqualTo(row);
    }
  }

  @Test
  void bytesComeOutAsTextDoes() {
    for (Dumps dumps : Dumps.values()) {
      for (String log :
          List.of("", "\n", LOG, LOG.strip(), LOG.replace("\n", "\u00e9\r\n").repeat(40))) {
        assertThat(Scrubber.scrub(log.getBytes(ISO_8859_1), dumps))
            .asString(ISO_8859_1)
            .isEqualTo(Scrubber.scrub(log, dumps));
      }
    }
  }

  @Test
  void removesAnArgumentOfSeveralLines() {
    assertThat(Scrubber.scrub("jvm_args: -Dpem=-----BEGIN\nMIIEvQ\nEND -Xss1m\njava_command: M\n"))
        .isEqualTo("jvm_args: -Dpem=<removed>\n<removed>\n<removed>\njava_command: M\n");
  }

  @Test
  void readsTheUtf16ThatPowerShellWrites() {
    assertThat(Scrubber.scrub(LOG.getBytes(UTF_16), Dumps.KEEP))
        .asString(ISO_8859_1)
        .isEqualTo(Scrubber.scrub(LOG));
  }

  @Test
  void readsTheNoBreakSpacesOfAWebPage() {
    for (Charset charset : List.of(UTF_8, UTF_16)) {
      assertThat(Scrubber.scrub(LOG.replace(' ', '\u00a0').getBytes(charset), Dumps.KEEP))
          .asString(ISO_8859_1)
          .isEqualTo(Scrubber.scrub(LOG));
    }
  }

  @Test
  void removesSecretsThatTheCallerKnows() {
    assertThat(Scrubber.scrub("Caused by: bad s3cr3t!", Dumps.KEEP, Map.of("DB_PASS", "s3cr3t!")))
        .isEqualTo("Caused by: bad <removed>");
  }

  @Test
  void dropsRegistersAndStackDumpsButNotInstructions() {
    assertThat(Scrubber.scrub(LOG, Dumps.DROP))
        .doesNotContain("RAX", "is an oop", "626d756e")
        .contains("89 07 c3", "j  app.Main.run", "Dynamic libraries:");
  }

  /** Work that grew with the square of the length would take hours. */
  @ParameterizedTest
  @Timeout(120)
  @ValueSource(
      strings = {" ", "a", "/home/", "-Dkey=", " - \"", "://@", "key='", "\njvm_args: ", " - "})
  void endsOnRepetitiveText(String unit) {
    for (String start : List.of("jvm_args: ", "java_command: ", "Event: \"(")) {
      assertThat(Scrubber.scrub(start + unit.repeat(300_000 / unit.length()))).startsWith(start);
    }
  }

  /** Comparing each secret anew at each place would take a trillion steps. */
  @Test
  @Timeout(120)
  void endsOnSecretsThatAlmostMatchEverywhere() {
    StringBuilder log = new StringBuilder("jvm_args:");
    for (int i = 0; i < 64; i++) {
      log.append(" -Dpassword=").append("a".repeat(4000)).append(i).append('b');
    }
    String event = "\nEvent: " + "a".repeat(4_000_000);
    assertThat(Scrubber.scrub(log + event + "a".repeat(4000) + "7b"))
        .endsWith(event + Scrubber.REMOVED);
  }

  @ParameterizedTest
  @CsvSource({
    "abcdef123, def123xyz, abcdef123xyz., <removed>.",
    "aaaaaaaaab, unused, aaaaaaaaaaab aaaaaaaaa, aa<removed> aaaaaaaaa",
    "abcabcabcabd, unused, abcabcabcabcabd, abc<removed>",
    "hunter22, ved>.x, hunter22.x, <removed>.x"
  })
  void secretsAreFoundInTheTextAsItCame(String one, String other, String text, String clean) {
    String log = "jvm_args: -Dpassword=" + one + " -Dtoken=" + other + "\nEvent: " + text;
    assertThat(Scrubber.scrub(log)).endsWith("\nEvent: " + clean);
  }

  /** Copying the command for each line would move two terabytes. */
  @Test
  @Timeout(120)
  void endsOnALongCommandAndManyCommandLines() {
    String log = "java_command: " + "a".repeat(20_000_000) + "\nCommand Line: x".repeat(100_000);
    assertThat(Scrubber.scrub(log).length()).isEqualTo(log.length());
  }

  @Test
  void realLogsKeepTheirFramesAndSignatures() throws IOException {
    try (Stream<Path> files = Files.list(Tools.corpus().resolve("hs_err"));
        Symbolizer symbolizer = Symbolizer.builder().build()) {
      for (Path file : files.toList()) {
        String log = LogParser.parse(file).text().raw();
        CrashReport original = resolve(symbolizer, log);
        for (Dumps dumps : Dumps.values()) {
          String scrubbed = Scrubber.scrub(log, dumps);
          assertThat(Scrubber.scrub(scrubbed, dumps).lines().toList())
              .as("%s", file)
              .containsExactlyElementsOf(scrubbed.lines().toList());
          CrashReport report = resolve(symbolizer, scrubbed);
          assertThat(report.signature()).as("%s", file).isEqualTo(original.signature());
          assertThat(frames(report)).as("%s", file).isEqualTo(frames(original));
        }
      }
    }
  }

  private static CrashReport resolve(Symbolizer symbolizer, String log) {
    return CrashReport.resolveUntrusted(
        symbolizer, new ByteArrayInputStream(log.getBytes(ISO_8859_1)));
  }

  private static String frames(CrashReport report) {
    String json = report.json();
    return json.substring(json.indexOf("\"frames\""), json.indexOf("\"modules\""));
  }
}
