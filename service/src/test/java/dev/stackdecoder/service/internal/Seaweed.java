package dev.stackdecoder.service.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackdecoder.service.internal.store.S3Blobs;
import dev.stackdecoder.testing.Background;
import dev.stackdecoder.testing.Command;
import dev.stackdecoder.testing.Tools;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;

/** One SeaweedFS server on loopback for all tests, started when the first needs it. */
final class Seaweed {
  private static final String BUCKET = "crashes";
  private static final String KEY = "test-key";
  private static Seaweed shared;

  final URI endpoint;

  private Seaweed() throws Exception {
    Path weed = Tools.installed("service-peers/bin/weed");
    Path folder = Files.createTempDirectory("seaweed");
    Files.writeString(
        folder.resolve("s3.json"),
        """
        {"identities":[{"name":"test","credentials":[{"accessKey":"%s","secretKey":"%s"}],
          "actions":["Admin","Read","Write","List"]}]}
        """
            .formatted(KEY, KEY));
    Set<Integer> free = new LinkedHashSet<>();
    while (free.size() < 8) {
      free.add(Background.freePort());
    }
    Iterator<Integer> next = free.iterator();
    List<String> ports = new ArrayList<>();
    for (String part : List.of("s3", "master", "volume", "filer")) {
      ports.addAll(
          List.of("-" + part + ".port=" + next.next(), "-" + part + ".port.grpc=" + next.next()));
    }
    endpoint = URI.create("http://127.0.0.1:" + free.iterator().next());
    Background server =
        Command.of(
                weed,
                List.of(
                    "-logtostderr",
                    "server",
                    "-dir=.",
                    "-ip=127.0.0.1",
                    "-ip.bind=127.0.0.1",
                    "-master.telemetry=false"),
                List.of(
                    "-master.raftHashicorp",
                    "-master.electionTimeout=1s",
                    "-master.volumeSizeLimitMB=256"),
                List.of(
                    "-volume.max=30", "-volume.minFreeSpace=0", "-filer.localSocket=filer.sock"),
                List.of(
                    "-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-s3.localSocket=s3.sock"),
                ports)
            .in(folder)
            .start(folder.resolve("out"));
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  server.close();
                  Command.tool("rm", "-rf", folder).output();
                }));
    useStaticCredentials();
    try (S3Client s3 = S3Blobs.client(endpoint).build()) {
      Background.await("SeaweedFS", () -> createBucket(s3, server));
    }
  }

  private static boolean createBucket(S3Client s3, Background server) throws IOException {
    assertThat(server.process().isAlive()).as(server.output()).isTrue();
    try {
      s3.createBucket(request -> request.bucket(BUCKET));
      return true;
    } catch (SdkException notYet) {
      return false;
    }
  }

  static synchronized Seaweed shared() throws Exception {
    if (shared == null) {
      shared = new Seaweed();
    }
    return shared;
  }

  /** The SDK looks here first, and then no further. */
  static void useStaticCredentials() {
    System.setProperty("aws.accessKeyId", KEY);
    System.setProperty("aws.secretAccessKey", KEY);
    System.setProperty("aws.disableEc2Metadata", "true");
  }

  URI newLocation() {
    return URI.create("s3://" + BUCKET + "/" + UUID.randomUUID());
  }
}
