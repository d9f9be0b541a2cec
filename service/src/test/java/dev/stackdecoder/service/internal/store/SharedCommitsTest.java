package dev.stackdecoder.service.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.stackdecoder.testing.Command;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedCommitsTest {
  private static final int CHANGES = 400;

  @Test
  void exactlyTheChangesThatReturnedAreStored(@TempDir Path folder) throws Exception {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(Database.sqliteUrl(folder.resolve("test.db")));
    Jdbi database = Jdbi.create(pool);
    database.useHandle(sql -> sql.execute("CREATE TABLE numbers (n INTEGER)"));
    SharedCommits commits = new SharedCommits(pool);
    Set<Writes> transactions = ConcurrentHashMap.newKeySet();
    Set<Integer> acknowledged = ConcurrentHashMap.newKeySet();
    Set<Integer> refused = ConcurrentHashMap.newKeySet();
    ExecutorService clients = Executors.newFixedThreadPool(8);
    for (int i = 0; i < CHANGES; i++) {
      int number = i;
      clients.execute(
          () -> {
            try {
              boolean even =
                  commits.run(
                      sql -> {
                        transactions.add(sql);
                        sql.execute("INSERT INTO numbers VALUES (?)", number);
                        if (number % 100 == 50) {
                          throw new IllegalStateException();
                        }
                        return number % 2 == 0;
                      });
              acknowledged.add(even == (number % 2 == 0) ? number : -1);
            } catch (IllegalStateException e) {
              refused.add(number);
            }
          });
    }
    clients.shutdown();
    assertThat(clients.awaitTermination(2, TimeUnit.MINUTES)).isTrue();

    List<Integer> stored =
        database.withHandle(sql -> sql.select("SELECT n FROM numbers").mapTo(int.class).list());
    assertThat(stored).containsExactlyInAnyOrderElementsOf(acknowledged);
    assertThat(refused).contains(50, 150, 250, 350).hasSize(CHANGES - stored.size());
    assertThat(transactions).hasSizeLessThan(stored.size());
    pool.close();
  }

  @Test
  void aFullHeapLeavesNobodyWaiting() {
    Command child =
        Command.of(
            Path.of(System.getProperty("java.home"), "bin/java"),
            List.of("-Xmx8m", "-XX:+UseSerialGC", "-XX:-UsePerfData"),
            List.of(
                "-cp", System.getProperty("java.class.path"), CommitsOnFullHeap.class.getName()));
    assertThat(child.output()).contains("still waiting: 0");
  }
}
