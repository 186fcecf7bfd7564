package dev.deedbook.postgres;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Content;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.store.LedgerPart;
import dev.deedbook.store.StorageView;
import dev.deedbook.store.WriteSession;
import dev.deedbook.tlog.Anchor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A reader's snapshot of a ledger, or a writer's exclusive lock on it.
 *
 * <p>A writer always holds the row lock: each commit reacquires it in the same round trip, and
 * checks that the row is unchanged. Other writers queue on an advisory lock that is held across
 * commits, so none can interleave. No statement is retried, so a commit whose response is lost is
 * applied at most once.
 */
final class DatabaseSession implements WriteSession {
  private final ConnectionPool pool;
  private final PooledConnection connection;
  private final String ledgerName;
  private final LedgerRow row;
  private final boolean isWriter;
  private boolean closed;

  private DatabaseSession(
      ConnectionPool pool,
      PooledConnection connection,
      String ledgerName,
      LedgerRow row,
      boolean isWriter) {
    this.pool = pool;
    this.connection = connection;
    this.ledgerName = ledgerName;
    this.row = row;
    this.isWriter = isWriter;
  }

  static DatabaseSession openForReading(ConnectionPool pool, String ledgerName) throws IOException {
    return pool.acquire(connection -> {
      String begin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";
      if (!Migrations.prepareToRead(connection)) {
        connection.execute(begin);
        return new DatabaseSession(pool, connection, ledgerName, new LedgerRow(), false);
      }
      return new DatabaseSession(
          pool,
          connection,
          ledgerName,
          LedgerRow.read(connection, begin + "; ", false, ledgerName),
          false);
    });
  }

  static DatabaseSession openForWriting(ConnectionPool pool, String ledgerName) throws IOException {
    long advisoryLockKey =
        ByteBuffer.wrap(Digest.sha256("deedbook ledger " + ledgerName).toBytes()).getLong();
    return pool.acquire(connection -> {
      Migrations.prepareToWrite(connection);
      LedgerRow row =
          LedgerRow.read(
              connection, "BEGIN; SELECT pg_advisory_lock(?); ", true, advisoryLockKey, ledgerName);
      return new DatabaseSession(pool, connection, ledgerName, row, true);
    });
  }

  /** A batch is stored by one thread while another reads. */
  private synchronized ChunkedStream getStream(LedgerPart part) {
    return row.getStream(part);
  }

  private synchronized void setStream(LedgerPart part, ChunkedStream chunks) {
    row.setStream(part, chunks);
  }

  @Override
  public boolean exists() {
    return row.checkpoint != null || getLength(LedgerPart.ENTRIES) > 0;
  }

  @Override
  public long getRevision() {
    return row.revision;
  }

  @Override
  public byte @Nullable [] readCheckpoint() {
    return row.checkpoint;
  }

  @Override
  public long getLength(LedgerPart part) {
    return getStream(part).length();
  }

  @Override
  public InputStream open(LedgerPart part, long offset) {
    return getStream(part).open(fetch -> fetch.apply(getConnection()), offset);
  }

  /** Throws after {@link #close}, when the connection is back in the pool. */
  private synchronized PooledConnection getConnection() {
    if (closed) {
      throw new IllegalStateException("the session of ledger " + ledgerName + " is closed");
    }
    return connection;
  }

  @Override
  public SortedMap<String, byte[]> readAnchors() throws IOException {
    var anchors = new TreeMap<String, byte[]>();
    if (row.id != 0) {
      getConnection()
          .query(
              "SELECT name, bytes FROM deedbook.anchors WHERE ledger = ?",
              resultSet -> Map.entry(resultSet.getString(1), resultSet.getBytes(2)),
              row.id)
          .stream()
          .filter(anchor -> Anchor.FILE_NAME.matcher(anchor.getKey()).matches())
          .forEach(anchor -> anchors.put(anchor.getKey(), anchor.getValue()));
    }
    return anchors;
  }

  /** Holds no database snapshot, which would keep the server from pruning old row versions. */
  @Override
  public StorageView createSnapshot() throws IOException {
    byte[] checkpoint = readCheckpoint();
    SortedMap<String, byte[]> anchors = readAnchors();
    ChunkedStream entries = getStream(LedgerPart.ENTRIES);
    ChunkedStream content = getStream(LedgerPart.CONTENT);
    return new StorageView() {
      @Override
      public byte @Nullable [] readCheckpoint() {
        return checkpoint;
      }

      @Override
      public SortedMap<String, byte[]> readAnchors() {
        return anchors;
      }

      @Override
      public long getLength(LedgerPart part) {
        return (part == LedgerPart.ENTRIES ? entries : content).length();
      }

      @Override
      public InputStream open(LedgerPart part, long offset) {
        return (part == LedgerPart.ENTRIES ? entries : content).open(pool::withConnection, offset);
      }
    };
  }

  private void insertRow() throws IOException {
    if (row.id == 0) {
      row.id =
          getConnection()
              .query(
                  "INSERT INTO deedbook.ledgers (name) VALUES (?) RETURNING id",
                  resultSet -> resultSet.getLong(1),
                  ledgerName)
              .getFirst();
    }
  }

  @Override
  public void create(byte[] entries, byte[] checkpoint) throws IOException {
    insertRow();
    append(LedgerPart.ENTRIES, entries, entries.length);
    writeCheckpoint(checkpoint);
  }

  @Override
  public void undoCreate() throws IOException {
    setStream(LedgerPart.ENTRIES, getStream(LedgerPart.ENTRIES).truncate(getConnection(), 0));
    commit(null, ThreadLocalRandom.current().nextLong());
  }

  @Override
  public void append(JsonWriter content, JsonWriter entries) throws IOException {
    append(LedgerPart.CONTENT, content.getBuffer(), content.length());
    append(LedgerPart.ENTRIES, entries.getBuffer(), entries.length());
  }

  private void append(LedgerPart part, byte[] bytes, int length) throws IOException {
    setStream(part, getStream(part).append(getConnection(), bytes, 0, length));
  }

  @Override
  public void writeCheckpoint(byte[] checkpoint) throws IOException {
    commit(checkpoint, ThreadLocalRandom.current().nextLong());
  }

  private void commit(byte @Nullable [] checkpoint, long revision) throws IOException {
    LedgerRow committedRow =
        LedgerRow.read(
            getConnection(),
            "UPDATE deedbook.ledgers SET revision = ?, entries_length = ?, content_length = ?, content_stream = ?,"
                + " checkpoint = ?, move_mark = ? WHERE id = ?; COMMIT; BEGIN; ",
            true,
            revision,
            row.entriesLength,
            row.contentLength,
            row.contentStream,
            checkpoint,
            row.moveMarker,
            row.id,
            ledgerName);
    if (committedRow.id != row.id || committedRow.revision != revision) {
      throw connection.closeWithFailure(
          new IOException("a writer without the advisory lock changed the ledger " + ledgerName));
    }
    row.revision = revision;
    row.checkpoint = checkpoint;
  }

  @Override
  public void quarantineTail(LedgerPart part, long offset, long ledgerSize) throws IOException {
    int stream =
        getConnection()
            .query(
                "SELECT coalesce(min(stream), 0) - 1 FROM deedbook.set_aside WHERE ledger = ?",
                resultSet -> resultSet.getInt(1),
                row.id)
            .getFirst();
    try (InputStream hashInput = open(part, offset);
        InputStream tail = open(part, offset)) {
      ChunkedStream quarantinedStream =
          new ChunkedStream(row.id, stream, 0).append(connection, tail::transferTo);
      connection.execute(
          "INSERT INTO deedbook.set_aside VALUES (?, ?, ?, ?, ?, ?)",
          row.id,
          ledgerSize,
          stream,
          part.name(),
          quarantinedStream.length(),
          DurableFiles.computeSha256(hashInput, Long.MAX_VALUE).toBytes());
    }
    setStream(part, getStream(part).truncate(connection, offset));
    commit(row.checkpoint, ThreadLocalRandom.current().nextLong());
  }

  @Override
  public List<WriteSession.QuarantinedTail> listQuarantinedTails(long ledgerSize)
      throws IOException {
    return getConnection()
        .query(
            "SELECT part, stream, length, sha256 FROM deedbook.set_aside WHERE ledger = ? AND ledger_size = ? ORDER BY stream DESC",
            resultSet ->
                new WriteSession.QuarantinedTail(
                    LedgerPart.valueOf(resultSet.getString(1)),
                    "stream " + resultSet.getInt(2) + " of deedbook.chunks",
                    resultSet.getLong(3),
                    Digest.fromBytes(resultSet.getBytes(4))),
            row.id,
            ledgerSize);
  }

  @Override
  public void deleteQuarantinedTails() throws IOException {
    getConnection()
        .execute(
            "DELETE FROM deedbook.set_aside WHERE ledger = ?; DELETE FROM deedbook.chunks WHERE ledger = ? AND stream < 0",
            row.id,
            row.id);
    commit(row.checkpoint, row.revision);
  }

  @Override
  public void addAnchor(String anchorName, byte[] anchor) throws IOException {
    getConnection()
        .execute(
            "INSERT INTO deedbook.anchors VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
            row.id,
            anchorName,
            anchor);
    commit(row.checkpoint, row.revision);
  }

  /**
   * The change commits with the next checkpoint, by which a verifier detects that content has
   * moved.
   */
  @Override
  public void removeContent(LongPredicate isErased) throws IOException {
    ChunkedStream previousStream = getStream(LedgerPart.CONTENT);
    try (InputStream in = open(LedgerPart.CONTENT, 0)) {
      setStream(
          LedgerPart.CONTENT,
          new ChunkedStream(row.id, previousStream.stream() + 1, 0)
              .append(getConnection(), out -> Content.copyExcludingItems(isErased, in, out)));
    }
    previousStream.truncate(connection, 0);
  }

  @Override
  public byte @Nullable [] readMoveMarker() {
    return row.moveMarker;
  }

  @Override
  public void writeMoveMarker(byte @Nullable [] marker) throws IOException {
    insertRow();
    row.moveMarker = marker;
    commit(row.checkpoint, row.revision);
  }

  @Override
  public void copyFrom(StorageView ledger) throws IOException {
    for (LedgerPart part : LedgerPart.values()) {
      try (InputStream in = ledger.open(part, 0)) {
        setStream(
            part, getStream(part).truncate(getConnection(), 0).append(connection, in::transferTo));
      }
    }
    writeCheckpoint(requireNonNull(ledger.readCheckpoint()));
  }

  /** Ignores failures, since all sealed entries are already committed. */
  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      try {
        connection.execute(isWriter ? "ROLLBACK; SELECT pg_advisory_unlock_all()" : "ROLLBACK");
      } catch (IOException e) {
        // The connection is closed now, which releases its locks too.
      } finally {
        pool.release(connection);
      }
    }
  }
}
