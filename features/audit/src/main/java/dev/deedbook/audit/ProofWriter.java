package dev.deedbook.audit;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.EntryFormat;
import dev.deedbook.entry.KeyRotation;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.tlog.Anchor;
import dev.deedbook.tlog.CanonicalBase64;
import dev.deedbook.tlog.Checkpoint;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Writes the C2SP tlog-proof of one entry. Its extra data contains the entry, the ledger's keys and
 * the anchors, and only hashes of other entries.
 */
public final class ProofWriter {
  public static final String FIRST_LINE = "c2sp.org/tlog-proof@v1";

  private ProofWriter() {}

  static String encodeHashLines(List<Digest> hashes) {
    return hashes.stream()
        .map(hash -> CanonicalBase64.encode(hash.toBytes()) + "\n")
        .collect(Collectors.joining());
  }

  private static List<Anchor> readAnchors(Snapshot ledger) throws IOException {
    try {
      return ledger.listAnchors();
    } catch (JsonException e) {
      throw new LedgerException(
          LedgerException.Problem.INVALID,
          "one of the ledger's anchors is damaged: " + e.getMessage() + ". Run `deedbook verify`");
    }
  }

  /** Returns the text of the proof of one entry. */
  public static String createProof(Snapshot ledger, long entryNumber, boolean withContent)
      throws IOException {
    Entry entry = ledger.readEntry(entryNumber);
    List<Anchor> coveringAnchors =
        readAnchors(ledger).stream()
            .filter(anchor -> anchor.checkpoint().size() > entryNumber)
            .toList();
    // Other verifiers look for cosignatures on the checkpoint itself.
    Checkpoint checkpoint =
        coveringAnchors.reversed().stream()
            .filter(anchor ->
                anchor.timeStamp() == null && anchor.checkpoint().isSignedBy(ledger.getSigner()))
            .map(Anchor::checkpoint)
            .findFirst()
            .orElse(ledger.getCheckpoint());
    var earliestAnchorByParty = new LinkedHashMap<String, Anchor>();
    coveringAnchors.forEach(anchor -> earliestAnchorByParty.putIfAbsent(anchor.issuerId(), anchor));
    Content content = withContent ? ledger.readContent(entry) : null;
    JsonObject extra =
        Json.newObject()
            .put("entry", EntryFormat.write(entry, new JsonWriter()).toString())
            .putIfPresent(
                "content",
                content == null ? null : content.write(entryNumber, new JsonWriter()).toString())
            .put("key", ledger.getHeader().key().hex())
            .put("rotations", Json.arrayOf(ledger.listRotations(), KeyRotation::toJson))
            .put(
                "anchors",
                Json.arrayOf(
                    earliestAnchorByParty.values(),
                    anchor ->
                        Json.newObject()
                            .put("anchor", anchor.toJson())
                            .put(
                                "proof",
                                Json.arrayOf(
                                    ledger.proveInclusion(entryNumber, anchor.checkpoint().size()),
                                    hash -> Json.of(hash.hex())))
                            .build()))
            .build();
    return FIRST_LINE
        + "\nextra "
        + CanonicalBase64.encode(extra.toCanonicalBytes())
        + "\nindex "
        + entryNumber
        + "\n"
        + encodeHashLines(ledger.proveInclusion(entryNumber, checkpoint.size()))
        + "\n"
        + checkpoint.text();
  }
}
