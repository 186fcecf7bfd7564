package dev.deedbook.ledger;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.kernel.Rejection;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Kind;
import dev.deedbook.record.ReasonCode;
import dev.deedbook.record.Ref;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Detects a retried write, so that it is recorded only once. */
record IdempotentCommitter(Transaction transaction) {
  /**
   * Commits {@code proposals} only if the head is still {@code expectedHead}, or returns their
   * earlier commits if exactly these already follow it.
   */
  List<Commit> commitAfter(Head expectedHead, List<Proposal> proposals) throws IOException {
    long size = transaction.getHead().size();
    if (!transaction.hadHead(expectedHead)) {
      throw new LedgerException(
          LedgerException.Problem.HEAD_MOVED,
          "the ledger never had the expected head " + expectedHead.toJson());
    }
    var commits = new ArrayList<Commit>();
    // Skip recovery events: a failed attempt causes one, which must not fail the retry.
    long nextEntry = expectedHead.size();
    while (nextEntry < size
        && transaction.readEntry(nextEntry).body() instanceof LedgerEvent event
        && event.getType() == LedgerEvent.Type.RECOVERY) {
      nextEntry++;
    }
    boolean isHead = nextEntry == size;
    for (Proposal proposal : proposals) {
      if (!isHead
          && (nextEntry == size
              || !transaction.isOutcomeOf(proposal, transaction.readEntry(nextEntry)))) {
        throw new LedgerException(
            LedgerException.Problem.HEAD_MOVED,
            "the ledger has grown from "
                + expectedHead.size()
                + " to "
                + size
                + " entries since; read it again");
      }
      commits.add(
          isHead
              ? transaction.commit(proposal)
              : createRepeatedCommit(transaction.readEntry(nextEntry++)));
    }
    return commits;
  }

  /**
   * Lists the refs except required capabilities, which may have changed since the first attempt.
   */
  private List<Ref> listExplicitRefs(KernelRecord record) {
    return record.refs().stream()
        .filter(ref -> {
          RecordRow target = transaction.history().findRow(ref.target());
          return ref.type() != Ref.Type.REQUIRE
              || target == null
              || target.getKind() != Kind.CAPABILITY;
        })
        .toList();
  }

  static Commit createRepeatedCommit(Entry entry) {
    RecordBody recorded = entry.getRecordBody();
    Json refusal = recorded == null ? ((LedgerEvent) entry.body()).json() : Json.NULL;
    ReasonCode reason =
        recorded != null
            ? recorded.verdict().reason()
            : JsonEnum.parse(ReasonCode.values(), refusal.get("reason").asText());
    Digest id =
        recorded != null ? recorded.record().id() : Digest.fromHex(refusal.get("record").asText());
    return new Commit(
        entry,
        id,
        reason == null
            ? null
            : new Rejection(reason, "the record was rejected in entry " + entry.n()),
        true);
  }

  /**
   * Whether {@code entry} is the result of proposing {@code proposed}, ignoring the record's time.
   */
  boolean isOutcomeOf(KernelRecord proposed, Entry entry) {
    if (entry.body() instanceof LedgerEvent event) {
      return event.getType() == LedgerEvent.Type.REFUSED
          && event.json().get("author").equals(Json.of(proposed.author().id()))
          && event.json().get("kind").equals(Json.of(proposed.kind().getJsonName()));
    }
    KernelRecord stored = ((RecordBody) entry.body()).record();
    return stored.author().id().equals(proposed.author().id())
        && stored.schema().equals(proposed.schema())
        && stored.thread().equals(proposed.thread())
        && stored.data().equals(proposed.data())
        && listExplicitRefs(stored).equals(listExplicitRefs(proposed));
  }
}
