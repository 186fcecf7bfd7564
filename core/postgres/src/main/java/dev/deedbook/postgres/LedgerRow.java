package dev.deedbook.postgres;

import dev.deedbook.store.LedgerPart;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A ledger's row as it was read, with the changes that a writer has made since. */
final class LedgerRow {
  private static final String SELECT =
      "SELECT id, revision, entries_length, content_length, content_stream, checkpoint, move_mark, ("
          + Migrations.VERSION_QUERY
          + ") FROM deedbook.ledgers WHERE name = ?";

  /** 0 while there is no such row. */
  long id;

  /** Random for each change, so that no value repeats after a restore. */
  long revision;

  long entriesLength;
  long contentLength;

  /** An erasure rewrites the content as the next stream. */
  int contentStream = 1;

  byte @Nullable [] checkpoint;
  byte @Nullable [] moveMarker;
  private int schemaVersion;

  /**
   * Runs the preceding SQL and reads the row in one round trip. The last of {@code values} is the
   * ledger's name.
   */
  static LedgerRow read(
      PooledConnection connection,
      String precedingSql,
      boolean isForUpdate,
      @Nullable Object... values)
      throws IOException {
    List<LedgerRow> rows =
        connection.query(
            precedingSql + SELECT + (isForUpdate ? " FOR UPDATE" : ""),
            LedgerRow::fromResultSet,
            values);
    LedgerRow row = rows.isEmpty() ? new LedgerRow() : rows.getFirst();
    Migrations.requireSupportedVersion(row.schemaVersion);
    return row;
  }

  private static LedgerRow fromResultSet(ResultSet resultSet) throws SQLException {
    var row = new LedgerRow();
    row.id = resultSet.getLong(1);
    row.revision = resultSet.getLong(2);
    row.entriesLength = resultSet.getLong(3);
    row.contentLength = resultSet.getLong(4);
    row.contentStream = resultSet.getInt(5);
    row.checkpoint = resultSet.getBytes(6);
    row.moveMarker = resultSet.getBytes(7);
    row.schemaVersion = resultSet.getInt(8);
    return row;
  }

  ChunkedStream getStream(LedgerPart part) {
    return part == LedgerPart.ENTRIES
        ? new ChunkedStream(id, 0, entriesLength)
        : new ChunkedStream(id, contentStream, contentLength);
  }

  void setStream(LedgerPart part, ChunkedStream chunks) {
    if (part == LedgerPart.ENTRIES) {
      entriesLength = chunks.length();
    } else {
      contentLength = chunks.length();
      contentStream = chunks.stream();
    }
  }
}
