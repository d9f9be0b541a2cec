package dev.stackdecoder.service.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.SQLiteDataSource;

class KeptStatementsTest {
  private final HikariDataSource pool = new HikariDataSource();
  private final Jdbi writer = Jdbi.create(pool);
  private final KeptStatements statements = new KeptStatements(pool);

  @BeforeEach
  void open(@TempDir Path folder) {
    pool.setJdbcUrl(Database.sqliteUrl(folder.resolve("test.db")));
    pool.setMaximumPoolSize(1);
    execute("PRAGMA foreign_keys = ON");
    execute("CREATE TABLE words (word TEXT PRIMARY KEY)");
    add("first");
  }

  @AfterEach
  void close() {
    pool.close();
  }

  private void execute(String sql) {
    writer.useHandle(handle -> handle.execute(sql));
  }

  private void add(String... words) {
    int rows =
        statements.inTransaction(
            sql ->
                List.of(words).stream()
                    .mapToInt(word -> sql.execute("INSERT INTO words VALUES (?)", word))
                    .sum());
    assertThat(rows).isEqualTo(words.length);
  }

  /** Through a connection of its own, which sees only what is committed. */
  private List<String> stored() {
    return Jdbi.create(pool.getJdbcUrl())
        .withHandle(sql -> sql.select("SELECT word FROM words").mapTo(String.class).list());
  }

  @Test
  void aFailedStatementUndoesItsTransactionAndCanRunAgain() {
    assertThatThrownBy(() -> add("lost", "first")).matches(Store::isOutage);
    add("second");
    assertThat(stored()).containsExactlyInAnyOrder("first", "second");
  }

  @Test
  void workResumesAfterTheDatabaseWasFull() {
    String large = "x".repeat(100_000);
    execute("PRAGMA max_page_count = 10");
    assertThatThrownBy(() -> add("lost", large))
        .matches(Store::isOutage)
        .hasMessageContaining("SQLITE_FULL");
    execute("PRAGMA max_page_count = 1000");
    add(large);
    assertThat(stored()).containsExactlyInAnyOrder("first", large);
  }

  @Test
  void aFailedCommitLeavesNoTransactionOpen() {
    execute("CREATE TABLE uses (word TEXT REFERENCES words DEFERRABLE INITIALLY DEFERRED)");
    assertThatThrownBy(
            () ->
                statements.inTransaction(sql -> sql.execute("INSERT INTO uses VALUES ('unknown')")))
        .matches(Store::isOutage);
    writer.useTransaction(sql -> sql.execute("INSERT INTO words VALUES ('second')"));
    add("third");
    assertThat(stored()).containsExactlyInAnyOrder("first", "second", "third");
  }

  @Test
  void thePoolMayReplaceItsConnection() {
    pool.getHikariPoolMXBean().softEvictConnections();
    add("second");
    assertThat(stored()).containsExactlyInAnyOrder("first", "second");
  }

  @Test
  void aFullHeapLeavesNoTransactionOpen() throws SQLException {
    AtomicInteger rollbacks = new AtomicInteger();
    Connection real = DriverManager.getConnection(pool.getJdbcUrl());
    InvocationHandler shortOfMemory =
        (self, method, arguments) -> {
          if (arguments != null
              && "ROLLBACK".equals(arguments[0])
              && rollbacks.incrementAndGet() < 3) {
            throw new OutOfMemoryError();
          }
          return switch (method.getName()) {
            case "unwrap" -> self;
            case "close" -> null;
            default -> method.invoke(real, arguments);
          };
        };
    KeptStatements starved =
        new KeptStatements(
            new SQLiteDataSource() {
              @Override
              public Connection getConnection() {
                return (Connection)
                    Proxy.newProxyInstance(
                        getClass().getClassLoader(),
                        new Class<?>[] {Connection.class},
                        shortOfMemory);
              }
            });
    try (real) {
      assertThatThrownBy(
              () ->
                  starved.inTransaction(
                      sql -> {
                        sql.execute("INSERT INTO words VALUES ('half')");
                        throw new OutOfMemoryError();
                      }))
          .isInstanceOf(OutOfMemoryError.class);
      add("second");
    }
    assertThat(stored()).containsExactlyInAnyOrder("first", "second");
  }
}
