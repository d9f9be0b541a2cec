package dev.stackdecoder.service.internal.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the statements of SQLite's one writer compiled. Neither its driver nor the pool does, and
 * compiling an INSERT takes longer than running it. They end with their connection.
 */
final class KeptStatements {
  private final Map<String, PreparedStatement> statements = new HashMap<>();
  private @Nullable Connection owner;

  Writes in(Handle transaction) {
    return (sql, arguments) -> {
      try {
        // The pool closes whatever is prepared through its wrapper.
        return execute(transaction.getConnection().unwrap(Connection.class), sql, arguments);
      } catch (SQLException e) {
        throw new UnableToExecuteStatementException(String.valueOf(e.getMessage()), e, null);
      }
    };
  }

  private synchronized int execute(Connection connection, String sql, @Nullable Object[] arguments)
      throws SQLException {
    if (!connection.equals(owner)) {
      statements.clear();
      owner = connection;
    }
    PreparedStatement kept = statements.remove(sql);
    PreparedStatement statement = kept == null ? connection.prepareStatement(sql) : kept;
    try {
      for (int i = 0; i < arguments.length; i++) {
        statement.setObject(i + 1, arguments[i]);
      }
      int rows = statement.executeUpdate();
      statements.put(sql, statement);
      return rows;
    } catch (SQLException e) {
      // After some failures, such as a full disk, the driver cannot run it again.
      try (statement) {
        throw e;
      }
    }
  }
}
