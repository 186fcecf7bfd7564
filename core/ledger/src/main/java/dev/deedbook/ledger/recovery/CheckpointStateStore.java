package dev.deedbook.ledger.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.crypto.Digest;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.store.FileHandle;
import dev.deedbook.store.Store;
import dev.deedbook.tlog.Checkpoint;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/**
 * Stores the location and the latest checkpoint of each ledger that the user seals, in the
 * configuration directory. This prevents a writer from signing a fork on an old copy of the ledger.
 */
public final class CheckpointStateStore {
  private static final String DIRECTORY_NAME = "notes";

  private final UserDirectories home;

  public CheckpointStateStore(UserDirectories home) {
    this.home = home;
  }

  /** The location of a ledger, and the last checkpoint signed for it. */
  public record State(String location, Checkpoint checkpoint) {}

  public @Nullable State readByOrigin(String origin) throws IOException {
    byte[] bytes = readIfPresent(getStateFile("ledger", origin));
    Checkpoint checkpoint = bytes == null ? null : Checkpoint.parse(bytes);
    byte[] location = checkpoint == null ? null : readIfPresent(getStateFile("location", origin));
    return checkpoint == null || location == null
        ? null
        : new State(new String(location, UTF_8), checkpoint);
  }

  /**
   * Returns the state of the ledger last written at {@code location}, or null if there is none or
   * it has moved.
   */
  public @Nullable State readByLocation(String location) throws IOException {
    byte[] origin = readIfPresent(getStateFile("place", location));
    State state = origin == null ? null : readByOrigin(new String(origin, UTF_8));
    // One shared store has many addresses.
    return state != null
            && (state.location.equals(location)
                || (Store.isAddress(location) && Store.isAddress(state.location)))
        ? state
        : null;
  }

  /** Durably saves a ledger's {@code location} and {@code checkpoint}. */
  public void saveState(String location, Checkpoint checkpoint) throws IOException {
    home.writePrivateFile(getStateFile("ledger", checkpoint.origin()), checkpoint.text());
    saveOriginForLocation(location, checkpoint.origin());
    // Written last, since a writer that finds this file assumes that all three exist.
    home.writePrivateFile(getStateFile("location", checkpoint.origin()), location);
  }

  /**
   * Reverts {@link #saveState}. {@code previous} is the state that {@link #readByLocation} returned
   * before it.
   */
  void revertState(String location, String origin, @Nullable State previous) throws IOException {
    home.getDisk().delete(getStateFile("location", origin));
    if (previous == null) {
      home.getDisk().delete(getStateFile("place", location));
    } else {
      saveOriginForLocation(location, previous.checkpoint().origin());
    }
    home.getDisk().delete(getStateFile("ledger", origin));
  }

  void saveOriginForLocation(String location, String origin) throws IOException {
    home.writePrivateFile(getStateFile("place", location), origin);
  }

  /**
   * Returns when the last observed loss of the ledger {@code origin} was accepted, or {@link
   * Instant#MIN}.
   */
  Instant readLastLossTime(String origin) throws IOException {
    Path file = getStateFile("loss", origin);
    byte[] bytes = readIfPresent(file);
    try {
      return bytes == null ? Instant.MIN : Instant.parse(new String(bytes, UTF_8));
    } catch (DateTimeParseException e) {
      throw new IOException("the checkpoint state file " + file + " is damaged", e);
    }
  }

  void saveLossTime(String origin, Instant acceptedAt) throws IOException {
    if (acceptedAt.isAfter(readLastLossTime(origin))) {
      home.writePrivateFile(getStateFile("loss", origin), acceptedAt.toString());
    }
  }

  /**
   * Saves a newer {@code checkpoint} without a sync. After a power loss the saved one may be older
   * than the ledger's, which is harmless, but never newer.
   */
  void updateCheckpoint(Checkpoint checkpoint) throws IOException {
    byte[] bytes = checkpoint.toBytes();
    try (FileHandle file =
        home.getDisk().getOperations().open(getStateFile("ledger", checkpoint.origin()), false)) {
      file.write(0, bytes, 0, bytes.length);
      if (file.read(bytes.length, new byte[1]) > 0) {
        file.resize(bytes.length);
      }
    }
  }

  /** Whether the state is read-only. A reader then checks against it, and does not update it. */
  boolean isReadOnly() {
    return DurableFiles.isReadOnly(home.getSettingsFile(DIRECTORY_NAME));
  }

  /**
   * Returns a state file. Its name is a hash, since {@code subject} may come from an untrusted
   * ledger.
   */
  private Path getStateFile(String suffix, String subject) {
    return home.getSettingsFile(DIRECTORY_NAME)
        .resolve(Digest.sha256(subject).hex() + "." + suffix);
  }

  private static byte @Nullable [] readIfPresent(Path file) throws IOException {
    return DurableFiles.readSmallFile(file, Checkpoint.BYTES_MAX);
  }
}
