package dev.stackdecoder.benchmarks;

import dev.stackdecoder.service.internal.store.Database;
import dev.stackdecoder.service.internal.store.FolderBlobs;
import dev.stackdecoder.service.internal.store.Ids;
import io.javalin.Javalin;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;

/** A server that only stores bodies durably: as a file, or as a file and a row that names it. */
final class BodyStore implements AutoCloseable {
  private final FolderBlobs files;
  private final Connection database;
  private final Javalin server;

  BodyStore(Path folder) throws IOException, SQLException {
    files = new FolderBlobs(folder);
    database = DriverManager.getConnection(Database.sqliteUrl(folder.resolve("bodies.db")));
    try (Statement sql = database.createStatement()) {
      sql.execute("PRAGMA journal_mode = WAL");
      sql.execute("PRAGMA synchronous = FULL");
      sql.execute("CREATE TABLE bodies (id TEXT PRIMARY KEY)");
    }
    server =
        Javalin.create(
                config -> {
                  config.routes.post("/file", request -> addFile(request.bodyAsBytes()));
                  config.routes.post("/row", request -> addRow(addFile(request.bodyAsBytes())));
                })
            .start("127.0.0.1", 0);
  }

  String fileUrl() {
    return "http://127.0.0.1:" + server.port() + "/file";
  }

  String fileAndRowUrl() {
    return "http://127.0.0.1:" + server.port() + "/row";
  }

  private String addFile(byte[] body) throws IOException {
    String id = Ids.random();
    files.put(id, body);
    return id;
  }

  private synchronized void addRow(String id) throws SQLException {
    try (PreparedStatement insert = database.prepareStatement("INSERT INTO bodies VALUES (?)")) {
      insert.setString(1, id);
      insert.execute();
    }
  }

  @Override
  public void close() throws SQLException {
    server.stop();
    database.close();
  }
}
