package dev.deedbook.api.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.analysis.SessionReader;
import dev.deedbook.capture.AuthorizationResult;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Filter;
import dev.deedbook.ledger.metadata.Labels;
import dev.deedbook.payload.Action;
import dev.deedbook.policy.CedarPolicy;
import dev.deedbook.record.Kind;
import dev.deedbook.redact.Redactor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a policy would have decided on recorded calls.
 *
 * @param blockedCalls the calls that it would have denied or held
 * @param redactedCount the calls that were evaluated with masked secrets
 * @param skippedCount the calls whose arguments are no longer stored
 */
public record PolicyDryRun(
    long allowedCount, List<BlockedCall> blockedCalls, long redactedCount, long skippedCount) {
  /**
   * A call that the policy would have denied or held.
   *
   * @param description the tool and its target
   */
  public record BlockedCall(long entryNumber, String description, AuthorizationResult ruling) {}

  public long countDenied() {
    return blockedCalls.stream()
        .filter(call -> call.ruling.effect() == AuthorizationResult.Effect.DENY)
        .count();
  }

  public long countHeld() {
    return blockedCalls.size() - countDenied();
  }

  static Set<String> listRecordedTools(Snapshot snapshot) throws IOException {
    var tools = new HashSet<String>();
    for (long entryNumber :
        snapshot.findEntries(Filter.ALL.withLabel(Facet.KIND, Labels.formatKind(Kind.ACTION)))) {
      if (requireNonNull(snapshot.readEntry(entryNumber).getRecordBody()).getAcceptedPayload()
          instanceof Action action) {
        tools.add(action.actionClass());
      }
    }
    return tools;
  }

  static PolicyDryRun evaluateCalls(Snapshot snapshot, CedarPolicy policy, @Nullable String session)
      throws IOException {
    Filter filter = Filter.ALL.withLabel(Facet.KIND, Labels.formatKind(Kind.ACTION));
    if (session != null) {
      filter = filter.withLabel(Facet.SESSION, SessionReader.resolveSession(snapshot, session));
    }
    var blockedCalls = new ArrayList<BlockedCall>();
    long allowedCount = 0;
    long redactedCount = 0;
    long skippedCount = 0;
    for (long entryNumber : snapshot.findEntries(filter)) {
      Entry entry = snapshot.readEntry(entryNumber);
      RecordBody recorded = requireNonNull(entry.getRecordBody());
      String author = recorded.record().author().id();
      if (recorded.content() == null
          || author.equals(CaptureActors.POLICY)
          || !(recorded.getAcceptedPayload() instanceof Action action)) {
        continue;
      }
      Content content = snapshot.readContent(entry);
      if (content == null) {
        skippedCount++;
        continue;
      }
      if (new String(content.getText(), UTF_8).contains(Redactor.MASK)) {
        redactedCount++;
      }
      AuthorizationResult ruling =
          policy.decide(CaptureActors.stripPrefix(author), action.actionClass(), content);
      if (ruling.effect() == AuthorizationResult.Effect.ALLOW) {
        allowedCount++;
      } else {
        String description =
            action.actionClass() + " " + requireNonNullElse(content.findTarget(), "");
        blockedCalls.add(new BlockedCall(entryNumber, description.strip(), ruling));
      }
    }
    return new PolicyDryRun(allowedCount, List.copyOf(blockedCalls), redactedCount, skippedCount);
  }
}
