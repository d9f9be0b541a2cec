package dev.stackdecoder.service.internal.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jdbi.v3.core.ConnectionException;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.jspecify.annotations.Nullable;

/**
 * Runs transactions on SQLite's one writer with statements that stay compiled. Neither its driver
 * nor the pool keeps them, and compiling one takes longer than running it. They end with their
 * connection.
 */
final class KeptStatements {
  private static final long NANOS_BETWEEN_ROLLBACKS = 10_000_000;

  private final DataSource writer;
  private final Map<String, PreparedStatement> statements = new HashMap<>();
  private @Nullable Connection owner;

  KeptStatements(DataSource writer) {
    this.writer = writer;
  }

  /** The work is durable when this returns. */
  synchronized <T> T inTransaction(Function<Writes, T> work) {
    try (Connection pooled = writer.getConnection()) {
      // The pool closes whatever is prepared through its wrapper.
      Connection connection = pooled.unwrap(Connection.class);
      if (!connection.equals(owner)) {
        statements.clear();
        owner = connection;
      }
      return commit(work, (sql, arguments) -> execute(connection, sql, arguments));
    } catch (SQLException e) {
      throw new ConnectionException(e);
    }
  }

  /** In SQL, since the driver's commit compiles and runs a second, empty transaction. */
  private static <T> T commit(Function<Writes, T> work, Writes sql) {
    try {
      sql.execute("BEGIN IMMEDIATE");
      T result = work.apply(sql);
      sql.execute("COMMIT");
      return result;
    } catch (RuntimeException | Error e) {
      rollBack(sql, e);
      throw e;
    }
  }

  /** Waits out a full heap, since the connection's next user would commit the half that is done. */
  private static void rollBack(Writes sql, Throwable cause) {
    while (true) {
      try {
        sql.execute("ROLLBACK");
        return;
      } catch (JdbiException rolledBackAlready) {
        cause.addSuppressed(rolledBackAlready);
        return;
      } catch (OutOfMemoryError e) {
        LockSupport.parkNanos(NANOS_BETWEEN_ROLLBACKS);
      }
    }
  }

  private int execute(Connection connection, String sql, @Nullable Object[] arguments) {
    try {
      PreparedStatement kept = statements.remove(sql);
      PreparedStatement statement = kept == null ? connection.prepareStatement(sql) : kept;
      int rows = run(statement, arguments);
      statements.put(sql, statement);
      return rows;
    } catch (SQLException e) {
      throw new UnableToExecuteStatementException(String.valueOf(e.getMessage()), e, null);
    }
  }

  private static int run(PreparedStatement statement, @Nullable Object[] arguments)
      throws SQLException {
    try {
      for (int i = 0; i < arguments.length; i++) {
        statement.setObject(i + 1, arguments[i]);
      }
      return statement.executeUpdate();
    } catch (SQLException e) {
      // After some failures, such as a full disk, the driver cannot run it again.
      try (statement) {
        throw e;
      }
    }
  }
}
