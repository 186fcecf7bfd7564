package dev.deedbook.kernel;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.record.SpecVersion;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/** A statement of a history's head at some time, to be signed or time-stamped elsewhere. */
public record HeadAttestation(
    Digest headHash, long recordCount, SpecVersion spec, Instant timestamp) {
  private static final int YEAR_MAX = 9999;

  public HeadAttestation {
    int year = timestamp.atOffset(ZoneOffset.UTC).getYear();
    if (year < 0 || year > YEAR_MAX) {
      throw new IllegalArgumentException("expected an RFC 3339 year from 0 to 9999, found " + year);
    }
    timestamp = timestamp.truncatedTo(ChronoUnit.SECONDS);
  }

  public static HeadAttestation of(History history, Instant timestamp) {
    return new HeadAttestation(
        history.computeHeadHash(), 2L * history.size(), history.getSpecVersion(), timestamp);
  }

  public byte[] toCanonicalBytes() {
    return Json.newObject()
        .put("head_hash", headHash.toJson())
        .put("record_count", recordCount)
        .put("spec_version", spec)
        .put("timestamp", timestamp.toString())
        .build()
        .toCanonicalBytes();
  }
}
