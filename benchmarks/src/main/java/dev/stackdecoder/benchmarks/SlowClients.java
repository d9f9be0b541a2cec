package dev.stackdecoder.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stackdecoder.testing.Background;
import dev.stackdecoder.testing.Command;
import dev.stackdecoder.testing.Tools;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Times an upload and a page on a service with a small heap, idle and while connections drip. */
public final class SlowClients {
  private static final String TOKEN = "admin";
  private static final int CONNECTIONS = 1000;
  private static final int ROUNDS = 5;
  private static final int SAMPLES = 41;

  /** Sent each second. It is above the minimum data rate, so the service cannot cut it off. */
  private static final byte[] DRIP = "x".repeat(100).getBytes(UTF_8);

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final URI url;
  private final String log;
  private String cookie = "none=";
  private int runs;

  private SlowClients(URI url) throws IOException {
    this.url = url;
    log = Files.readString(Tools.projectRoot().resolve("examples/hs_err.log"));
  }

  public static void main(String[] arguments) throws Exception {
    try (Scratch scratch = Scratch.create();
        Background service =
            Command.of(
                    Contender.LAUNCHER,
                    List.of("serve", "--data", scratch.resolve("data"), "--port", 0),
                    List.of("--rate-limit", 0))
                .env("STACKDECODER_ADMIN_TOKEN", TOKEN)
                .env("STACKDECODER_OPTS", "-Xmx256m")
                .start(scratch.resolve("out"))) {
      new SlowClients(URI.create(service.awaitOutput("Listening on (\\S+)\\R"))).compare();
    }
  }

  private void compare() throws Exception {
    cookie =
        send("/login", "token=" + TOKEN, 303)
            .headers()
            .firstValue("Set-Cookie")
            .orElseThrow()
            .replaceFirst(";.*", "");
    Callable<?> upload = () -> send("/api/v1/crashes?app=shop", log + "run " + ++runs, 201);
    Callable<?> page = () -> send("/", "", 200);
    // The rounds alternate, so that both sides see the same machine. The first one warms up.
    double[][] millis = new double[4][1 + ROUNDS];
    for (int round = 0; round <= ROUNDS; round++) {
      millis[0][round] = medianMillis(upload);
      millis[1][round] = medianMillis(page);
      List<SocketChannel> slow = new ArrayList<>();
      for (int i = 0; i < CONNECTIONS; i++) {
        slow.add(begin(i % 2 == 0 ? "/login" : "/api/v1/crashes?app=shop"));
      }
      ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
      List<Future<?>> drips = new ArrayList<>();
      for (SocketChannel each : slow) {
        drips.add(
            timer.scheduleAtFixedRate(() -> drip(each), drips.size(), 1000, TimeUnit.MILLISECONDS));
      }
      Thread.sleep(2000);
      millis[2][round] = medianMillis(upload);
      millis[3][round] = medianMillis(page);
      boolean failed = drips.stream().anyMatch(Future::isDone);
      timer.shutdownNow();
      for (SocketChannel each : slow) {
        try (each) {
          if (failed || each.read(ByteBuffer.allocate(1)) != 0) {
            throw new IOException("a slow connection was cut off, so this measures nothing");
          }
        }
      }
      Thread.sleep(2000);
    }
    for (int kind = 0; kind < 2; kind++) {
      double idle = Medians.after(1, millis[kind]);
      double strained = Medians.after(1, millis[2 + kind]);
      System.out.printf(
          "%s: %.1f ms idle, %.1f ms beside %d slow connections; ratio %.2f, which should be at most 3%n",
          kind == 0 ? "An upload" : "The group list", idle, strained, CONNECTIONS, strained / idle);
    }
  }

  private SocketChannel begin(String path) throws IOException {
    SocketChannel channel = SocketChannel.open(new InetSocketAddress(url.getHost(), url.getPort()));
    String head =
"""
POST %s HTTP/1.1\r
Host: test\r
Authorization: Bearer %s\r
Content-Type: application/x-www-form-urlencoded\r
Content-Length: 16000\r
\r
""";
    channel.write(UTF_8.encode(head.formatted(path, TOKEN)));
    channel.configureBlocking(false);
    return channel;
  }

  private static void drip(SocketChannel channel) {
    try {
      channel.write(ByteBuffer.wrap(DRIP));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private HttpResponse<String> send(String path, String body, int status) throws Exception {
    HttpResponse<String> response =
        http.send(
            HttpRequest.newBuilder(url.resolve(path))
                .header("Authorization", "Bearer " + TOKEN)
                .header("Cookie", cookie)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .method(body.isEmpty() ? "GET" : "POST", HttpRequest.BodyPublishers.ofString(body))
                .build(),
            HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() != status) {
      throw new IOException(path + ": " + response.statusCode());
    }
    return response;
  }

  /** The pause lets each upload be decoded before the next request. */
  private static double medianMillis(Callable<?> work) throws Exception {
    double[] millis = new double[SAMPLES];
    for (int i = 0; i < millis.length; i++) {
      Thread.sleep(50);
      long start = System.nanoTime();
      work.call();
      millis[i] = (System.nanoTime() - start) / 1e6;
    }
    return Medians.after(0, millis);
  }
}
