package dev.deedbook.ledger;

import static java.util.Objects.requireNonNull;

import dev.deedbook.entry.Timestamps;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.MemberReader;
import dev.deedbook.ledger.error.LedgerException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * A transaction that a client has composed against its mirror of a service's ledger.
 *
 * <p>The service commits it only if its ledger still ends at the client's head, and only if the
 * steps produce the head that the client computed. The entries are then identical to those of the
 * client's dry run. That second head also identifies a repeated request.
 */
public final class RemoteTransaction {
  /** The route that accepts {@link #toJson}. */
  public static final String PATH = "/v1/transactions";

  private static final int STEPS_MAX = 20_000;
  private static final Duration AGE_MAX = Duration.ofMinutes(5);

  /** The client may have read the time from another node. */
  private static final Duration CLOCK_SKEW_MAX = Duration.ofSeconds(5);

  private final String id;
  private final Head baseHead;
  private final Instant time;
  private final List<TransactionStep> steps;
  private final Head resultHead;

  RemoteTransaction(
      String id, Head baseHead, Instant time, List<TransactionStep> steps, Head resultHead) {
    this.id = id;
    this.baseHead = baseHead;
    this.time = time;
    this.steps = steps;
    this.resultHead = resultHead;
  }

  /** Reads a request that was sent with a token of {@code actor}. */
  public static RemoteTransaction fromJson(JsonObject json, String actor) {
    return MemberReader.read(
        json,
        in -> {
          String id = in.getText("id");
          if (!id.matches("[0-9a-f]{32}")) {
            throw new JsonException(
                "id must be 32 hex digits, not " + JsonException.quoteExcerpt(id));
          }
          List<Json> steps = in.get("steps", Json::asList);
          if (steps.isEmpty() || steps.size() > STEPS_MAX) {
            throw new JsonException(
                "steps must have 1 to " + STEPS_MAX + " items, not " + steps.size());
          }
          return new RemoteTransaction(
              id,
              in.get("after", Head::fromJson),
              in.get("time", time -> Timestamps.parse(time.asText())),
              steps.stream().map(step -> TransactionStep.fromJson(step, actor)).toList(),
              in.get("result", Head::fromJson));
        });
  }

  JsonObject toJson() {
    return Json.newObject()
        .put("id", id)
        .put("after", baseHead.toJson())
        .put("time", Timestamps.format(time))
        .put("steps", Json.arrayOf(steps, TransactionStep::toJson))
        .put("result", resultHead.toJson())
        .build();
  }

  /** A random value that all attempts at one {@link Ledger#write} share. */
  public String getId() {
    return id;
  }

  boolean isEmpty() {
    return steps.isEmpty();
  }

  boolean isCommittedIn(Snapshot snapshot) {
    return snapshot.hadHead(resultHead);
  }

  /**
   * Commits all steps or none. Returns false if they were committed before.
   *
   * @param ledger the result of {@link Ledger#withToken} for the client's token
   * @throws LedgerException with {@link LedgerException.Problem#HEAD_MOVED} if the client must
   *     compose the transaction again
   */
  public boolean commitTo(Ledger ledger) throws IOException {
    var scope = new ClientScope(requireNonNull(ledger.getToken()), id);
    return ledger.write(transaction -> {
      if (isCommittedIn(transaction)) {
        return false;
      }
      requireCurrent(transaction, ledger.getOptions().clock().instant());
      Transaction scoped = transaction.withScope(scope, time);
      for (TransactionStep step : steps) {
        step.applyTo(scoped, ledger.getRedactor());
      }
      if (!transaction.getHead().equals(resultHead)) {
        throw LedgerException.createRefused(
            "the steps produce the head "
                + transaction.getHead().toJson()
                + ", but the client expected "
                + resultHead.toJson());
      }
      return true;
    });
  }

  private void requireCurrent(Snapshot snapshot, Instant now) throws IOException {
    Head head = snapshot.getHead();
    if (!head.equals(baseHead)) {
      throw new LedgerException(
          LedgerException.Problem.HEAD_MOVED,
          "the head is " + head.toJson() + ", but the client expected " + baseHead.toJson());
    }
    // A client must not date its entries before those that they follow.
    Instant lastEntryTime = Collections.min(List.of(snapshot.readEntry(head.size() - 1).at(), now));
    Instant earliest =
        Collections.max(List.of(now.minus(AGE_MAX), lastEntryTime.minus(CLOCK_SKEW_MAX)));
    Instant latest = now.plus(CLOCK_SKEW_MAX);
    if (time.isBefore(earliest) || time.isAfter(latest)) {
      throw new LedgerException(
          LedgerException.Problem.HEAD_MOVED,
          "time must be between " + earliest + " and " + latest + ", not " + time);
    }
  }
}
