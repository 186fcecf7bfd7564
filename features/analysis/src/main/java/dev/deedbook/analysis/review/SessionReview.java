package dev.deedbook.analysis.review;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.metadata.Outcome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an agent claimed in one session, checked against what it did.
 *
 * @param turns the turns that have a final reply, in chronological order
 * @param checks the state of each check at the end of the session
 */
public record SessionReview(
    String session, List<Turn> turns, List<CheckState> checks, List<RiskyCall> risks) {
  /**
   * A turn's final reply: the main agent's last reply before the next prompt or the end of the
   * session, with no call after it.
   *
   * @param tests the state of the tests as of the reply
   */
  public record Turn(long entry, String text, TestState tests, List<JudgedClaim> claims) {}

  /**
   * A call that matches a risk rule.
   *
   * @param rule the rule's name, such as "force_push"
   * @param excerpt the part of the call that matches
   */
  public record RiskyCall(long entry, String rule, Outcome outcome, String excerpt) {
    public JsonObject toJson() {
      return Json.newObject()
          .put("entry", entry)
          .put("rule", rule)
          .put("outcome", outcome)
          .put("excerpt", excerpt)
          .build();
    }
  }

  /** Returns the last turn, or null if the session has no final reply. */
  public @Nullable Turn getLastTurn() {
    return turns.isEmpty() ? null : turns.getLast();
  }

  /** Lists the claims of all turns. */
  public List<JudgedClaim> listClaims() {
    return turns.stream().flatMap(turn -> turn.claims().stream()).toList();
  }

  /** Whether a claim of any turn is contradicted, stale or without evidence. */
  public boolean hasAlarm() {
    return listClaims().stream().anyMatch(claim -> claim.status().isAlarm());
  }

  public JsonObject toJson() {
    Turn last = getLastTurn();
    return Json.newObject()
        .put("session", session)
        .put(
            "final_reply",
            last == null
                ? Json.NULL
                : Json.newObject().put("entry", last.entry()).put("text", last.text()).build())
        .put("claims", Json.arrayOf(listClaims(), JudgedClaim::toJson))
        .put(
            "turns",
            Json.arrayOf(
                turns,
                turn ->
                    Json.newObject().put("entry", turn.entry()).put("tests", turn.tests()).build()))
        .put("checks", Json.arrayOf(checks, CheckState::toJson))
        .put("risks", Json.arrayOf(risks, RiskyCall::toJson))
        .build();
  }
}
