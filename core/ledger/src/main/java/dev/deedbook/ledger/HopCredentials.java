package dev.deedbook.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Entry;
import dev.deedbook.kernel.RecordRow;
import java.io.IOException;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/**
 * Credentials that authorize a task to write into its hop. A credential is the id of the Action
 * that started the task, and a keyed hash of that id. It is valid only while that Action is open.
 */
public final class HopCredentials {
  /** The environment variable that passes the credential to a task. */
  public static final String ENVIRONMENT_VARIABLE = "DEEDBOOK_HOP";

  private HopCredentials() {}

  public static String issueCredential(Transaction transaction, Digest start) {
    return start.hex()
        + "."
        + transaction
            .getKeyOperations()
            .computeKeyedHash(Digest.sha256("hop:" + start.hex()))
            .hex();
  }

  /**
   * The entry that started the task, or null unless this ledger issued the credential and the task
   * is still running.
   */
  public static @Nullable Entry findStartEntry(Transaction transaction, String credential)
      throws IOException {
    Digest id = Digest.fromHexOrNull(credential.split("\\.", 2)[0]);
    RecordRow start = id == null ? null : transaction.history().findRow(id);
    boolean isValid =
        start != null
            && start.isOpen()
            && MessageDigest.isEqual(
                issueCredential(transaction, start.getId()).getBytes(UTF_8),
                credential.getBytes(UTF_8));
    return isValid ? transaction.readEntryOf(requireNonNull(start)) : null;
  }

  /** Returns the hop id of {@code start}, an entry returned by {@link #findStartEntry}. */
  public static String getHopId(Entry start) {
    return requireNonNull(requireNonNull(requireNonNull(start.getRecordBody()).source()).hop());
  }
}
