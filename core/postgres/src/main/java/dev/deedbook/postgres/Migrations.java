package dev.deedbook.postgres;

import dev.deedbook.ledger.error.LedgerException;
import java.io.IOException;
import java.util.List;

/** The schema migrations, in version order. A migration that was released is never edited. */
final class Migrations {
  private static final List<String> SCRIPTS =
      List.of(
          """
          CREATE SCHEMA IF NOT EXISTS deedbook;
          CREATE TABLE deedbook.migrations (
            version integer PRIMARY KEY,
            applied timestamptz NOT NULL DEFAULT now());
          CREATE TABLE deedbook.ledgers (
            id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
            name text NOT NULL UNIQUE,
            revision bigint NOT NULL DEFAULT 0,
            entries_length bigint NOT NULL DEFAULT 0,
            content_length bigint NOT NULL DEFAULT 0,
            content_stream integer NOT NULL DEFAULT 1,
            checkpoint bytea,
            move_mark bytea) WITH (fillfactor = 20);
          CREATE TABLE deedbook.chunks (
            ledger bigint NOT NULL REFERENCES deedbook.ledgers ON DELETE CASCADE,
            stream integer NOT NULL,
            end_offset bigint NOT NULL,
            bytes bytea NOT NULL,
            PRIMARY KEY (ledger, stream, end_offset));
          ALTER TABLE deedbook.chunks ALTER bytes SET STORAGE EXTERNAL;
          CREATE TABLE deedbook.anchors (
            ledger bigint NOT NULL REFERENCES deedbook.ledgers ON DELETE CASCADE,
            name text NOT NULL,
            bytes bytea NOT NULL,
            PRIMARY KEY (ledger, name));
          CREATE TABLE deedbook.set_aside (
            ledger bigint NOT NULL REFERENCES deedbook.ledgers ON DELETE CASCADE,
            ledger_size bigint NOT NULL,
            stream integer NOT NULL,
            part text NOT NULL,
            length bigint NOT NULL,
            sha256 bytea NOT NULL,
            PRIMARY KEY (ledger, ledger_size, stream))
          """);

  static final String VERSION_QUERY = "SELECT max(version) FROM deedbook.migrations";

  /** "deedbook" in ASCII. */
  private static final long ADVISORY_LOCK_KEY = 0x64656564626f6f6bL;

  private Migrations() {}

  /** Returns whether the tables exist. A reader creates none, and so needs no CREATE privilege. */
  static boolean prepareToRead(PooledConnection connection) throws IOException {
    if (connection.schemaVersion == SCRIPTS.size() || readSchemaVersion(connection) > 0) {
      prepareToWrite(connection);
    }
    return connection.schemaVersion > 0;
  }

  static void prepareToWrite(PooledConnection connection) throws IOException {
    if (connection.schemaVersion == SCRIPTS.size()
        || readSchemaVersion(connection) == SCRIPTS.size()) {
      return;
    }
    connection.execute("BEGIN; SELECT pg_advisory_xact_lock(?)", ADVISORY_LOCK_KEY);
    for (int version = readSchemaVersion(connection); version < SCRIPTS.size(); version++) {
      connection.execute(SCRIPTS.get(version));
      connection.execute("INSERT INTO deedbook.migrations (version) VALUES (?)", version + 1);
    }
    connection.execute("COMMIT");
    connection.schemaVersion = SCRIPTS.size();
  }

  private static int readSchemaVersion(PooledConnection connection) throws IOException {
    boolean tableExists =
        !connection
            .query(
                "SELECT 1 FROM pg_catalog.pg_tables WHERE schemaname = 'deedbook' AND tablename = 'migrations'",
                row -> true)
            .isEmpty();
    int version =
        tableExists ? connection.query(VERSION_QUERY, row -> row.getInt(1)).getFirst() : 0;
    requireSupportedVersion(version);
    connection.schemaVersion = version;
    return version;
  }

  static void requireSupportedVersion(int version) throws LedgerException {
    if (version > SCRIPTS.size()) {
      throw LedgerException.createRefused(
          "the database's schema has version "
              + version
              + ", and this Deedbook supports only up to "
              + SCRIPTS.size()
              + ". Upgrade Deedbook");
    }
  }
}
