package dev.deedbook.trace;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.activity.Activity;
import dev.deedbook.activity.DataClass;
import dev.deedbook.activity.Hop;
import dev.deedbook.activity.Rederivation;
import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.error.LedgerException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;

/**
 * Creates and signs the TRACE records of a run or session. The same inputs give the same bytes.
 *
 * @param buildDigest the digest of the exporting program
 * @param sessionClass the data class of a captured session
 */
public record TraceRecordSigner(
    SigningKey key, Instant now, Digest buildDigest, DataClass sessionClass) {
  private static final int FILE_NAME_MAX = 100;

  /**
   * Returns one record for each hop, followed by the aggregate.
   *
   * @throws LedgerException unless the ledger is vouched for, and a run is finished and reproduced
   */
  public List<TrustRecord> signRecords(VerifiedEvidence ledger, Activity activity)
      throws LedgerException {
    ledger.requireIntact();
    if (now.getEpochSecond() < TraceSchema.EPOCH_SECONDS_MIN) {
      throw LedgerException.createRefused(
          "TRACE allows no time before "
              + Instant.ofEpochSecond(TraceSchema.EPOCH_SECONDS_MIN)
              + ", and the clock, or SOURCE_DATE_EPOCH if that is set, says "
              + now);
    }
    for (Verification.Finding finding : ledger.verification().findings()) {
      if (finding.answer() == VerificationStatus.UNVOUCHED) {
        throw LedgerException.createRefused(
            "records are exported only from a ledger that is vouched for, and this one is not: "
                + finding.text());
      }
    }
    Rederivation derived = activity.rederive();
    if (activity.isRun() && !derived.isReproduced()) {
      throw LedgerException.createRefused(
          "records are exported only for a finished run that can be re-derived. "
              + derived.reason());
    }
    var claims = new TraceClaimBuilder(activity, ledger.getHeader().origin());
    var signed = new LinkedHashMap<String, TrustRecord>();
    for (Hop hop : activity.hops()) {
      JsonObject.Builder record =
          claims
              .buildHopClaims(hop)
              .put("data_class", requireNonNullElse(hop.getDataClass(), sessionClass));
      Hop parent = hop.getParent();
      if (parent != null) {
        record.put(
            "delegation",
            Json.newObject()
                .put(
                    "parent_record_hash",
                    requireNonNull(signed.get(parent.getName())).computeDigest())
                .put("credential_id", hop.getCredential()));
      }
      signed.put(
          hop.getName(),
          sign(
              formatFileName(hop, signed.size() + 1, activity.hops().size()),
              record,
              isUntainted(ledger, hop.getItems())));
    }
    var records = new ArrayList<>(signed.values());
    records.add(
        sign(
            "aggregate.json",
            buildAggregate(claims, records),
            isUntainted(ledger, activity.items())));
    return records;
  }

  private static String formatFileName(Hop hop, int number, int count) {
    String name = TraceClaimBuilder.escapeName(hop.getName().replace('/', '.'), "");
    return String.format(
        Locale.ROOT,
        "%0" + Integer.toString(count).length() + "d-%s.json",
        number,
        name.substring(0, Math.min(name.length(), FILE_NAME_MAX)));
  }

  private static boolean isUntainted(VerifiedEvidence ledger, List<Activity.Item> items) {
    return ledger.verification().getLosses().isEmpty()
        && items.stream().allMatch(item -> item.isUntaintedIn(ledger.getReplayResult().history()));
  }

  private static JsonObject.Builder buildAggregate(
      TraceClaimBuilder claims, List<TrustRecord> members) {
    TraceAggregator rollup = TraceAggregator.of(members);
    var references = new ArrayList<>(List.of(claims.createHistoryReference()));
    members.forEach(member ->
        references.add(
            TraceClaimBuilder.createReference(
                TrustRecord.MEMBER_RELATION,
                member.getSubject(),
                "deedbook:same-folder",
                member.computeDigest())));
    return claims
        .buildAggregateClaims(rollup)
        .put("data_class", rollup.findStrictestClass())
        .put("references", Json.arrayOf(references, reference -> reference));
  }

  private TrustRecord sign(String file, JsonObject.Builder claims, boolean untainted) {
    return TrustRecord.sign(
        file,
        claims
            .put("eat_profile", TraceSchema.PROFILE)
            .put("iat", now.getEpochSecond())
            .put(
                "runtime",
                Json.newObject()
                    .put("platform", TraceSchema.SOFTWARE_ONLY)
                    .put("measurement", TrustRecord.formatDigest(Digest.ZERO)))
            .put(
                "build_provenance",
                Json.newObject()
                    .put("slsa_level", 0)
                    .put("digest", TrustRecord.formatDigest(buildDigest)))
            .put(
                "appraisal",
                Json.newObject()
                    .put("status", untainted ? "none" : "warning")
                    .put("verifier", "deedbook:export")),
        key);
  }
}
