package dev.deedbook.report;

import static java.util.Objects.requireNonNull;

import dev.deedbook.analysis.SessionSummary;
import dev.deedbook.analysis.StreamingSessionReader;
import dev.deedbook.analysis.commands.ProjectChecks;
import dev.deedbook.crypto.Digest;
import dev.deedbook.decision.Decisions;
import dev.deedbook.decision.DeliveryVerification;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.kernel.History;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.record.Kind;
import dev.deedbook.record.Verdict;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** Writes verified evidence as one HTML page, which works offline and makes no network requests. */
public final class Report {
  private Report() {}

  /**
   * Selects what a page contains.
   *
   * @param source the name of the evidence in the commands that the page shows
   * @param withContent whether to include prompts, replies, paths, commands and outputs
   * @param projectChecks the check commands that the sessions' project declares
   */
  public record Options(String source, boolean withContent, ProjectChecks projectChecks) {
    /** Options for a project that declares no check commands. */
    public Options(String source, boolean withContent) {
      this(source, withContent, ProjectChecks.NONE);
    }
  }

  /**
   * Writes the page, and leaves {@code out} open. If {@code evidence} is invalid, the page shows
   * only the fault.
   */
  public static void write(VerifiedEvidence evidence, Options options, OutputStream out)
      throws IOException {
    write(evidence, evidence.verification(), options, out);
  }

  /**
   * Returns the verdict that the page shows: {@code verification} plus, if a delivery was ever
   * claimed, the checks of {@code verify --delivery}.
   */
  public static Verification addDeliveryCheck(
      VerifiedEvidence evidence, Verification verification) {
    return hasDelivery(evidence, verification)
        ? DeliveryVerification.verify(evidence, verification, null).verification()
        : verification;
  }

  private static boolean hasDelivery(VerifiedEvidence evidence, Verification verification) {
    if (verification.answer() == VerificationStatus.INVALID
        || evidence.verification().fault() != null) {
      return false;
    }
    var decisions =
        new Decisions(evidence.getReplayResult().history(), evidence.getRecords(), null);
    return decisions.history().listAccepted(Kind.SELECTION).stream()
        .anyMatch(decisions::isDeliveryClaim);
  }

  /**
   * Writes the page with a {@code verification} that the caller has extended with its own checks.
   */
  public static void write(
      VerifiedEvidence evidence, Verification verification, Options options, OutputStream out)
      throws IOException {
    JsonObject.Builder data =
        Json.newObject()
            .put("source", options.source())
            .put("verdict", encodeVerdict(addDeliveryCheck(evidence, verification)));
    if (verification.answer() != VerificationStatus.INVALID
        && evidence.verification().fault() == null) {
      History history = evidence.getReplayResult().history();
      var runs = new RunSection(options.withContent(), evidence.getCorrections());
      var excerpter = new ContentExcerpter(options.withContent(), history.size());
      var items = new ReportItemCollector(history, evidence.getCorrections(), excerpter);
      var sessions = new StreamingSessionReader(evidence.getCorrections(), options.projectChecks());
      evidence.forEachEntry((entry, content) -> {
        items.add(entry, content);
        runs.add(entry);
        sessions.add(entry, content);
      });
      boolean isLedger = !items.isEmpty();
      if (!isLedger) {
        evidence.forEachRecordWithVerdict((record, verdict) ->
            items.add(record.getRecord(), requireNonNull(Verdict.decode(verdict.data()))));
      }
      var decisions =
          new DecisionSection(new Decisions(history, evidence.getRecords(), null), items);
      data.put("isLedger", isLedger)
          .put("withContent", options.withContent())
          .put("items", items.toJson())
          .put("candidates", decisions.encodeCandidates())
          .put("causes", decisions.encodeCauses())
          .put("requests", decisions.encodeRequests(evidence.getDeclaredProfiles()))
          .put("hasDelivery", hasDelivery(evidence, verification))
          .put("tests", Json.arrayOf(sessions.finish().entrySet(), Report::encodeTests))
          .put(
              "reviews",
              new ReviewSection(excerpter).encodeReviews(sessions.createReviews().values()))
          .put("runs", runs.toJson());
    }
    HtmlPageWriter.write(data.build(), out);
  }

  private static Json encodeTests(Map.Entry<String, SessionSummary.TestStatus> session) {
    SessionSummary.TestStatus tests = session.getValue();
    return Json.newObject()
        .put("session", session.getKey())
        .put("outcome", tests.computeVerdict())
        .put("hasRuns", !tests.runs().isEmpty())
        .put("hasEdits", tests.lastEdit() != null)
        .build();
  }

  private static JsonObject encodeVerdict(Verification verification) {
    Verification.Seal seal = verification.seal();
    Digest rules = verification.rulesHash();
    List<Verification.Finding> problemFindings =
        verification.findings().stream().filter(finding -> !finding.isConfirmation()).toList();
    var checked = new ArrayList<>(verification.checked());
    verification.findings().stream()
        .filter(Verification.Finding::isConfirmation)
        .forEach(finding -> checked.add(finding.text()));
    return Json.newObject()
        .put("answer", verification.answer())
        .put("subject", verification.subject())
        .put("findings", Json.arrayOf(problemFindings, Verification.Finding::toJson))
        .put("checked", Json.arrayOf(checked, Json::of))
        .put("unchecked", Json.arrayOf(verification.unchecked(), Json::of))
        .putIfPresent("rules", rules == null ? null : rules.hex())
        .putIfPresent(
            "seal",
            seal == null
                ? null
                : Json.newObject()
                    .put("origin", seal.checkpoint().origin())
                    .put(
                        "root",
                        Base64.getEncoder().encodeToString(seal.checkpoint().root().toBytes()))
                    .put("signer", seal.signer().hex())
                    .put("trusted", seal.trusted())
                    .build())
        .build();
  }
}
