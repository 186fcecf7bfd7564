package dev.deedbook.evidence;

import dev.deedbook.entry.Timestamps;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonKeywords;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonReader;
import dev.deedbook.json.MemberCursor;
import dev.deedbook.pythonjson.PythonJson;
import dev.deedbook.stream.LineBlockReader;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;

/** One record of a trail, with its stated, unverified hashes. */
public record TrailRecord(
    long seq,
    String timestamp,
    String actor,
    String action,
    String target,
    Json details,
    String prevHash,
    String recordHash) {
  private static final JsonKeywords MEMBERS =
      new JsonKeywords(
          "action", "actor", "details", "prev_hash", "record_hash", "seq", "target", "timestamp");

  /** Formats {@code time} as mcp-evidence-ledger does. */
  static String formatTimestamp(Instant time) {
    return Timestamps.format(time).substring(0, "2027-01-31T09:30:00".length()) + "+00:00";
  }

  /** Parses {@code line}, and rejects any member that the hash does not cover. */
  static TrailRecord read(LineBlockReader.Line line) {
    if (line.tooLong()) {
      throw new JsonException(
          "the line is longer than " + (EvidenceFile.LINE_BYTES_MAX >> 20) + " MiB");
    }
    JsonReader in = line.createReader().withTolerantDialect();
    Json seq = null;
    Json details = JsonObject.EMPTY;
    String action = null;
    String actor = null;
    String prevHash = null;
    String recordHash = null;
    String target = null;
    String timestamp = null;
    MemberCursor members = in.beginObject(MEMBERS);
    while (members.nextMember()) {
      switch (members.getName()) {
        case "action" -> action = in.readString();
        case "actor" -> actor = in.readString();
        case "details" -> details = in.readValue();
        case "prev_hash" -> prevHash = in.readString();
        case "record_hash" -> recordHash = in.readString();
        case "seq" -> seq = in.readScalar();
        case "target" -> target = in.readString();
        default -> timestamp = in.readString();
      }
    }
    in.expectEnd();
    return new TrailRecord(
        members.requireMember(seq, "seq").asLong(),
        members.requireMember(timestamp, "timestamp"),
        members.requireMember(actor, "actor"),
        members.requireMember(action, "action"),
        members.requireMember(target, "target"),
        details,
        members.requireMember(prevHash, "prev_hash"),
        members.requireMember(recordHash, "record_hash"));
  }

  /** Computes the hash that this record has in a file. */
  String computeHash() {
    return PythonJson.hash(toJson().withoutMember("record_hash")).hex();
  }

  public TrailRecord withComputedHash() {
    return new TrailRecord(seq, timestamp, actor, action, target, details, prevHash, computeHash());
  }

  Instant parseTimestamp() {
    try {
      return OffsetDateTime.parse(timestamp).toInstant();
    } catch (DateTimeParseException e) {
      throw new JsonException("the timestamp of seq " + seq + " is not a time with an offset");
    }
  }

  public JsonObject toJson() {
    return Json.newObject()
        .put("seq", seq)
        .put("timestamp", timestamp)
        .put("actor", actor)
        .put("action", action)
        .put("target", target)
        .put("details", details)
        .put("prev_hash", prevHash)
        .put("record_hash", recordHash)
        .build();
  }
}
