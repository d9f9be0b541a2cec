package dev.stackdecoder.benchmarks;

import dev.stackdecoder.service.internal.store.FolderBlobs;
import dev.stackdecoder.service.internal.store.Ids;
import io.javalin.Javalin;
import java.io.IOException;
import java.nio.file.Path;

/** A server that only stores each body durably, as a file, in the way that the service does. */
final class BodyStore implements AutoCloseable {
  private final Javalin server;

  BodyStore(Path folder) throws IOException {
    FolderBlobs files = new FolderBlobs(folder);
    server =
        Javalin.create(
                config ->
                    config.routes.post(
                        "/", request -> files.put(Ids.random(), request.bodyAsBytes())))
            .start("127.0.0.1", 0);
  }

  String url() {
    return "http://127.0.0.1:" + server.port() + "/";
  }

  @Override
  public void close() {
    server.stop();
  }
}
