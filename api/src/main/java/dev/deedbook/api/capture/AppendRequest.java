package dev.deedbook.api.capture;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.GenerateBuilder;
import dev.deedbook.api.InvalidRequestException;
import dev.deedbook.api.LedgerAccess;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.input.EvidenceLedgerFiles;
import dev.deedbook.capture.Statement;
import dev.deedbook.evidence.EvidenceFile;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Records the statement that {@code actor} did {@code action} to {@code target}.
 *
 * @param actor a stated name, which is not authenticated
 * @param details any JSON value, as text
 * @param failed whether the action was attempted and failed
 * @param key an idempotency key: nothing is recorded if a statement already has it
 * @param path a file of mcp-evidence-ledger to use instead of the ledger
 */
@GenerateBuilder
public record AppendRequest(
    String actor,
    String action,
    String target,
    @Nullable String details,
    boolean failed,
    @Nullable String key,
    @Nullable Path path)
    implements Operation<AppendResult> {
  public AppendRequest {
    RequestChecks.require(
        actor != null && !actor.isBlank() && action != null && !action.isBlank(),
        "ACTOR and ACTION must not be empty");
    RequestChecks.require(target != null, "TARGET is missing");
  }

  @Override
  public AppendResult execute(OperationContext context) throws IOException {
    var statement = new Statement(actor, action, target, parseDetails(), failed, key, null);
    return createOperation(statement, path).execute(context);
  }

  /** Returns this operation for a statement that is already parsed, as from an MCP call. */
  public static Operation<AppendResult> createOperation(Statement statement, @Nullable Path path) {
    return context -> {
      EvidenceFile file = EvidenceLedgerFiles.find(context, path);
      return file != null
          ? appendToFile(statement, file)
          : createLedgerOperation(statement).execute(context);
    };
  }

  /** Like {@link #createOperation}, but always uses the context's ledger. */
  public static Operation<AppendResult.LedgerEntry> createLedgerOperation(Statement statement) {
    return context -> {
      LedgerAccess ledger = context.getLedger();
      return new AppendResult.LedgerEntry(
          ledger.runAndReportCreation(() -> ledger.withLedger(statement::commitTo)));
    };
  }

  private static AppendResult appendToFile(Statement statement, EvidenceFile file)
      throws IOException {
    RequestChecks.require(
        !statement.failed() && statement.key() == null,
        "a file of mcp-evidence-ledger cannot store --failed or --key");
    Json details = requireNonNullElse(statement.details(), JsonObject.EMPTY);
    return new AppendResult.EvidenceFileRecord(
        file.append(statement.actor(), statement.action(), statement.target(), details));
  }

  private @Nullable Json parseDetails() {
    try {
      return details == null ? null : Json.parse(details);
    } catch (JsonException e) {
      throw new InvalidRequestException("--details is not JSON: " + e.getMessage(), e);
    }
  }
}
