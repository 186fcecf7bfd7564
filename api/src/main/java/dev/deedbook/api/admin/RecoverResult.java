package dev.deedbook.api.admin;

import dev.deedbook.api.OperationResult;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of {@link RecoverRequest}.
 *
 * @param entry the entry that records the recovery, or null if there was nothing to recover
 * @param replaced whether the whole ledger was lost, and {@code entry} is the header of a new one
 * @param reappliedEvents the erasures, revocations and rotations that the recovery applied again
 */
public record RecoverResult(
    @Nullable Entry entry, boolean replaced, List<LedgerEvent> reappliedEvents)
    implements OperationResult {
  /** Unacknowledged bytes that were moved to {@code file}, which is relative to the ledger. */
  public record UnsealedFile(String file, long byteCount) {}

  /** The cause of the loss that was accepted, or null. */
  public @Nullable String getLossCause() {
    return getEventJson().get("accepted_loss").get("cause").asTextOrNull();
  }

  public boolean isCheckpointRestored() {
    return !getEventJson().get("restored_checkpoint").isNull();
  }

  public List<UnsealedFile> listUnsealedFiles() {
    Json files = getEventJson().get("set_aside");
    return files.isNull()
        ? List.of()
        : files.asList(
            file -> new UnsealedFile(file.get("file").asText(), file.get("bytes").asLong()));
  }

  private Json getEventJson() {
    return entry == null ? Json.NULL : ((LedgerEvent) entry.body()).json();
  }

  @Override
  public Json toJson() {
    return Json.newObject()
        .put("entry", entry == null ? Json.NULL : Json.of(entry.n()))
        .put("event", getEventJson())
        .build();
  }
}
