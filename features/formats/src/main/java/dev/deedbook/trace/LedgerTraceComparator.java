package dev.deedbook.trace;

import static java.util.Objects.requireNonNull;

import dev.deedbook.activity.Activity;
import dev.deedbook.activity.ActivityIdCollector;
import dev.deedbook.activity.ActivityReader;
import dev.deedbook.activity.Hop;
import dev.deedbook.activity.Rederivation;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.metadata.Corrections;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compares Deedbook's TRACE records with the ledger that they were exported from. */
public record LedgerTraceComparator(VerifiedEvidence ledger, ActivityIdCollector names)
    implements TraceRecordVerifier.HistoryComparator {
  private static final List<String> COMPARED_MEMBERS =
      List.of(
          "model",
          "policy",
          "data_class",
          "tool_transcript",
          "origin",
          "references",
          "reproducibility");

  @Override
  public Verification compareRecords(TraceRecordSet files, Verification verification)
      throws IOException {
    var byExport = new LinkedHashMap<List<String>, List<TrustRecord>>();
    for (TrustRecord record : files.records()) {
      List<Json> historyReferences = record.findReferences(TraceClaimBuilder.HISTORY_RELATION);
      if (!record.getSubject().startsWith(TraceClaimBuilder.SUBJECT_PREFIX)
          || historyReferences.size() != 1) {
        return verification.withFinding(
            VerificationStatus.UNVOUCHED,
            record.fileName()
                + " was not exported from a Deedbook ledger, so its hashes cannot be recomputed from one");
      }
      byExport
          .computeIfAbsent(
              List.of(
                  record.getSubject().split("/exec/", 2)[0],
                  historyReferences.getFirst().get("id").asText()),
              key -> new ArrayList<>())
          .add(record);
    }
    Verification result = verification;
    for (Verification.Finding loss : ledger.verification().getLosses()) {
      result = result.withFinding(loss.answer(), "in the ledger, " + loss.text());
    }
    for (Map.Entry<List<String>, List<TrustRecord>> export : byExport.entrySet()) {
      result =
          check(
              export.getKey().get(0),
              export.getKey().get(1),
              export.getValue(),
              files.complete(),
              result);
    }
    return result;
  }

  private Verification check(
      String subject,
      String historyReference,
      List<TrustRecord> records,
      boolean complete,
      Verification verification)
      throws IOException {
    String origin = ledger.getHeader().origin();
    if (!historyReference.matches(Pattern.quote(origin) + "#[0-9]{1,18}")) {
      return verification.withFinding(
          VerificationStatus.UNVOUCHED,
          "not-attempted: "
              + records.getFirst().fileName()
              + " is of another ledger than "
              + origin);
    }
    long last = Long.parseLong(historyReference.substring(origin.length() + 1));
    String id =
        names.getIds().stream()
            .filter(name -> TraceClaimBuilder.formatSubject(name).equals(subject))
            .findFirst()
            .orElse("");
    Corrections exportedCorrections = findCorrectionsThrough(last);
    var reader = new ActivityReader(id, exportedCorrections);
    ledger.forEachEntry((entry, content) -> {
      if (entry.n() <= last) {
        reader.add(entry, null);
      }
    });
    Activity activity = reader.finish();
    if (activity.items().isEmpty() || activity.getLastPosition().entryNumber() != last) {
      throw new InvalidTraceRecordException(
          records.getFirst().fileName()
              + " describes a history up to entry "
              + last
              + ", which this ledger does not contain. One of the two was truncated or rewritten");
    }
    Rederivation derived = activity.rederive();
    if (activity.isRun() && derived.outcome() == Rederivation.Outcome.DIVERGED) {
      throw new InvalidTraceRecordException("diverged: " + derived.reason());
    }
    if (activity.isRun() && !derived.isReproduced()) {
      return verification.withFinding(
          VerificationStatus.UNVOUCHED, "not-attempted: " + derived.reason());
    }
    var claims = new TraceClaimBuilder(activity, origin);
    compare(activity, claims, records);
    Verification result =
        verification.withChecked(
            "against the ledger: the sealed history up to entry "
                + last
                + ", the tool transcripts and the artifacts' digests");
    result =
        activity.isRun() ? result.withChecked("the reproducibility claim: reproduced") : result;
    result = complete ? reportMissingHops(activity, claims, records, result) : result;
    Corrections corrections = ledger.getCorrections();
    if (activity.items().stream()
        .map(item -> requireNonNull(ledger.getReplayResult().history().findRow(item.id())))
        .anyMatch(row -> !corrections.findFacts(row).equals(exportedCorrections.findFacts(row)))) {
      result =
          result.withFinding(
              VerificationStatus.TAINTED,
              "some of the records of " + id + " have been corrected since");
    }
    return activity.isUntaintedIn(ledger.getReplayResult().history())
        ? result
        : result.withFinding(
            VerificationStatus.TAINTED,
            "some of the records of " + id + " are now retracted or tainted");
  }

  /** The corrections that an export which ends at entry {@code last} can reflect. */
  private Corrections findCorrectionsThrough(long last) throws IOException {
    Corrections corrections = ledger.getCorrections();
    if (!corrections.mayExist()) {
      return corrections;
    }
    var rowCount = new AtomicInteger();
    ledger.forEachEntry((entry, _) ->
        rowCount.addAndGet(entry.n() <= last && entry.getRecordBody() != null ? 1 : 0));
    return corrections.limitTo(rowCount.get());
  }

  /**
   * Reports missing hops, so that a directory without a failed task's record is not taken as
   * complete.
   */
  private static Verification reportMissingHops(
      Activity activity,
      TraceClaimBuilder claims,
      List<TrustRecord> records,
      Verification verification) {
    Set<String> given = records.stream().map(TrustRecord::getSubject).collect(Collectors.toSet());
    List<Hop> absent =
        activity.hops().stream().filter(hop -> !given.contains(claims.formatSubject(hop))).toList();
    return absent.isEmpty()
        ? verification
        : verification.withFinding(
            VerificationStatus.UNVOUCHED,
            "the directory has no record of "
                + absent.size()
                + " of the ledger's "
                + activity.hops().size()
                + " hops, such as "
                + JsonException.quoteExcerpt(absent.getFirst().getName()));
  }

  private static void compare(
      Activity activity, TraceClaimBuilder claims, List<TrustRecord> records) {
    var hops = new LinkedHashMap<String, Hop>();
    activity.hops().forEach(hop -> hops.put(claims.formatSubject(hop), hop));
    var subjects = new HashMap<String, String>();
    records.forEach(record -> subjects.put(record.computeDigest(), record.getSubject()));
    for (TrustRecord record : records) {
      Hop hop = hops.get(record.getSubject());
      if (record.isAggregate()) {
        compareAggregate(record, hops, claims, activity.isRun());
      } else if (hop == null) {
        throw new InvalidTraceRecordException(record.fileName() + ": the ledger has no such hop");
      } else {
        compareHop(record, hop, claims, subjects.get(record.getParentDigest()));
      }
    }
  }

  /**
   * The member records may be absent, so every value that depends on them is derived from the
   * ledger.
   */
  private static void compareAggregate(
      TrustRecord record, Map<String, Hop> hops, TraceClaimBuilder claims, boolean isRun) {
    var rollup =
        new TraceAggregator(
            hops.values().stream().map(hop -> claims.buildHopClaims(hop).build()).toList());
    JsonObject expected =
        claims
            .buildAggregateClaims(rollup)
            .put(
                "data_class",
                isRun ? rollup.findStrictestClass().getJsonName() : record.getDataClass())
            .build();
    requireSame(record, "subject", record.json().get("subject"), expected.get("subject"));
    requireSame(
        record,
        "sealed history",
        record.findReferences(TraceClaimBuilder.HISTORY_RELATION).getFirst(),
        claims.createHistoryReference());
    requireSame(
        record,
        "members",
        record.findReferences(TrustRecord.MEMBER_RELATION).stream()
            .map(member -> member.get("id").asText())
            .toList(),
        List.copyOf(hops.keySet()));
    requireSame(
        record, "references", record.json().get("references").asList().size(), hops.size() + 1);
    for (String member : COMPARED_MEMBERS) {
      if (!member.equals("references")) {
        requireSame(record, member, record.json().get(member), expected.get(member));
      }
    }
  }

  private static void compareHop(
      TrustRecord record, Hop hop, TraceClaimBuilder claims, @Nullable String parentSubject) {
    JsonObject expected = claims.buildHopClaims(hop).build();
    for (String member : COMPARED_MEMBERS) {
      if (!member.equals("data_class") || hop.getDataClass() != null) {
        requireSame(record, member, record.json().get(member), expected.get(member));
      }
    }
    requireSame(
        record,
        "delegation",
        record.json().get("delegation").get("credential_id"),
        Json.of(hop.getCredential()));
    Hop parent = hop.getParent();
    if (parent != null && parentSubject != null) {
      requireSame(record, "parent", parentSubject, claims.formatSubject(parent));
    }
  }

  private static void requireSame(
      TrustRecord record, String description, Object actual, Object derived) {
    if (!actual.equals(derived)) {
      throw new InvalidTraceRecordException(
          (description.equals("reproducibility") ? "diverged: " : "")
              + record.fileName()
              + ": mismatch with the ledger in "
              + description);
    }
  }
}
