package dev.stackdecoder.service.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stackdecoder.service.internal.pages.ReportView;
import dev.stackdecoder.service.internal.pages.StackLine;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Dumps and processes that were decoded elsewhere, in a service that lacks their symbols. */
class RecordedTextTest {
  private static final String CORE =
      """
      #
      # A crash was recorded by stackdecoder:
      #
      #  Fatal Signal (SIGSEGV) at pc=0x00007f9fe7411126, pid=7
      #  Error: lost 4096 bytes at 0x7f10 in the till
      #
      # Text form: version 1, format core, pid 7, os linux, arch x86_64
      #

      ---------------  T H R E A D  ---------------

      Current thread:  JavaThread "main"

      Native frames: (J=compiled Java code, Vv=VM code, C=native code)
      C  [libshop.so+0x1126]  shop::put(int)+0x6  (shop.cpp:16)  (or A::operator=(void (*)(int)) at b.cpp:3)
           inlined: shop::store  (cart.h:12)
      C  [libshop.so+0x1152]  Java_Shop_access+0x12  (no line)

      END.
      """;

  private static final String PROCESS =
      """
      #
      # A crash was recorded by stackdecoder:
      #
      # Text form: version 1, format process, pid 7, os linux, arch x86_64
      #

      ---------------  P R O C E S S  ---------------

      Java Threads:
        JavaThread "main" [_thread_blocked, id=8]
      j  shop.Till.open()V  (Till.java:7)

      END.
      """;

  @TempDir Path folder;

  @Test
  void aPageKeepsTheLinesInlinedCallsAndAlternativesOfTheText() throws Exception {
    try (Node node = Node.start(folder)) {
      JsonNode crash = node.crash(node.submit("", CORE));

      String other = "or A::operator=(void (*)(int)) at b.cpp:3";
      assertThat(new ReportView(crash).stack())
          .extracting(StackLine::function, StackLine::location, StackLine::remarks)
          .containsExactly(
              tuple("shop::store", "cart.h:12", List.of("inlined")),
              tuple("shop::put(int)+0x6", "shop.cpp:16", List.of("as logged", other)),
              tuple("Java_Shop_access+0x12", "", List.of("as logged")));
      assertThat(crash.path("summary").asText()).contains(other).doesNotContain("To see the line");
    }
  }

  @Test
  void theSearchFindsInlinedCallsWholeMessagesAndTheThreadsOfAProcess() throws Exception {
    try (Node node = Node.start(folder)) {
      String core = node.submit("", CORE);
      String process = node.submit("", PROCESS);
      node.settle();

      for (String words :
          List.of("shop::store", "cart.h", "shop.cpp", "lost+4096+bytes+at+0x7f10+in")) {
        assertThat(found(node, words)).as(words).containsExactly(core);
      }
      assertThat(found(node, "Till.open")).containsExactly(process);
      assertThat(found(node, "8192")).isEmpty();
    }
  }

  private static List<String> found(Node node, String words) throws Exception {
    return node.all("crashes", "q=" + words).stream()
        .map(crash -> crash.path("id").asText())
        .toList();
  }
}
