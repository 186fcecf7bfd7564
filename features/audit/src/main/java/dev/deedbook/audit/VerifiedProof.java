package dev.deedbook.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.EntryFormat;
import dev.deedbook.entry.KeyRotation;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.MemberReader;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.Verifier;
import dev.deedbook.stream.LineBlockReader;
import dev.deedbook.stream.TextFiles;
import dev.deedbook.tlog.Anchor;
import dev.deedbook.tlog.CanonicalBase64;
import dev.deedbook.tlog.Checkpoint;
import dev.deedbook.tlog.MerkleProofs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A proof whose entry is included in its checkpoint's tree, and whose signatures are valid. Whether
 * the signers are trusted is not yet checked.
 *
 * @param signers the ledger's keys in rotation order; the last one signed {@code checkpoint}
 */
public record VerifiedProof(
    Entry entry,
    @Nullable Content content,
    Checkpoint checkpoint,
    List<PublicKey> signers,
    List<Anchor> anchors) {
  private static final int BYTES_MAX = 192 << 20;

  /**
   * Reads and verifies a proof file.
   *
   * @throws JsonException if the proof is malformed or invalid
   * @throws IntegrityException if the hash of its entry or the signature of a rotation is wrong
   */
  public static VerifiedProof read(Path file) throws IOException {
    if (Files.size(file) > BYTES_MAX) {
      throw new JsonException(
          "the proof has "
              + Files.size(file)
              + " bytes, but the limit is "
              + (BYTES_MAX >> 20)
              + " MiB");
    }
    String[] sections =
        Checkpoint.stripLinePadding(TextFiles.decode(Files.readAllBytes(file), file))
            .split("\n\n", 2);
    List<String> headerLines = sections[0].lines().toList();
    Checkpoint checkpoint =
        sections.length < 2 ? null : Checkpoint.parse(sections[1].getBytes(UTF_8));
    if (checkpoint == null
        || headerLines.size() < 3
        || !headerLines.get(0).equals(ProofWriter.FIRST_LINE)
        || !headerLines.get(1).startsWith("extra ")
        || !headerLines.get(2).matches("index (0|[1-9][0-9]{0,17})")) {
      throw new JsonException("the proof is truncated or not in the format of `deedbook prove`");
    }
    long index = Long.parseLong(headerLines.get(2).substring("index ".length()));
    List<Digest> path =
        headerLines.stream()
            .skip(3)
            .map(line -> Digest.fromBytes(CanonicalBase64.decode(line)))
            .toList();
    return MemberReader.read(
        Json.parse(CanonicalBase64.decode(headerLines.get(1).substring("extra ".length())))
            .asObject(),
        extra -> {
          Entry entry = EntryFormat.read(LineBlockReader.Line.of(extra.getText("entry"))).entry();
          if (entry.n() != index) {
            throw new JsonException(
                "entry.n=" + entry.n() + " does not match proof index=" + index);
          }
          requireIncluded(entry, checkpoint, path);
          return new VerifiedProof(
              entry,
              parseContent(entry, extra.getOptional("content", Json::asText)),
              checkpoint,
              verifySigners(extra, checkpoint),
              extra.get(
                  "anchors",
                  extra.createListReader(
                      anchorMembers -> parseAnchor(anchorMembers, entry, checkpoint))));
        });
  }

  private static void requireIncluded(Entry entry, Checkpoint checkpoint, List<Digest> path) {
    if (!MerkleProofs.verifyInclusion(
        entry.hash(), entry.n(), checkpoint.size(), path, checkpoint.root())) {
      throw new JsonException(
          "entry "
              + entry.n()
              + " is not in the tree that the checkpoint of "
              + checkpoint.size()
              + " entries seals");
    }
  }

  private static @Nullable Content parseContent(Entry entry, @Nullable String text) {
    Content.Item item = text == null ? null : Content.read(LineBlockReader.Line.of(text));
    RecordBody recorded = entry.getRecordBody();
    if (text != null
        && (item == null
            || recorded == null
            || item.n() != entry.n()
            || !item.content().getCommitment().equals(recorded.content()))) {
      throw new JsonException(
          "the proof's content does not match the commitment of entry " + entry.n());
    }
    return item == null ? null : item.content();
  }

  private static List<PublicKey> verifySigners(MemberReader extra, Checkpoint checkpoint) {
    var signers = new ArrayList<>(List.of(PublicKey.fromHex(extra.getText("key"))));
    long previousEntryNumber = 0;
    for (KeyRotation rotation :
        extra.get("rotations", rotations -> rotations.asList(KeyRotation::fromJson))) {
      if (rotation.n() <= previousEntryNumber || rotation.n() >= checkpoint.size()) {
        throw new JsonException(
            "a key rotation is at entry "
                + rotation.n()
                + ", but must be after entry "
                + previousEntryNumber
                + " and below the checkpoint size "
                + checkpoint.size());
      }
      rotation.requireSignedBy(checkpoint.origin(), signers.getLast());
      signers.add(rotation.key());
      previousEntryNumber = rotation.n();
    }
    if (!checkpoint.isSignedBy(signers.getLast())) {
      throw new JsonException(
          "the checkpoint is not signed by the ledger's key " + signers.getLast());
    }
    return signers;
  }

  private static Anchor parseAnchor(
      MemberReader anchorMembers, Entry entry, Checkpoint proofCheckpoint) {
    Anchor anchor = anchorMembers.get("anchor", Anchor::fromJson);
    if (!anchor.checkpoint().origin().equals(proofCheckpoint.origin())) {
      throw new JsonException(
          "an anchor has the origin "
              + JsonException.quoteExcerpt(anchor.checkpoint().origin())
              + ", but the proof's origin is "
              + JsonException.quoteExcerpt(proofCheckpoint.origin()));
    }
    requireIncluded(
        entry,
        anchor.checkpoint(),
        anchorMembers.get("proof", hashes -> hashes.asList(hash -> Digest.fromHex(hash.asText()))));
    return anchor;
  }

  /** Evaluates the proof against the signers and the anchor parties that the reader trusts. */
  public Verification evaluateTrust(Verifier verifier, AnchorVerifier anchorVerifier) {
    var seal =
        new Verification.Seal(
            checkpoint, signers.getLast(), verifier.isTrusted(signers, checkpoint.size()));
    Verification result =
        new Verification(
                "proof of entry " + entry.n(), List.of(), null, seal, null, List.of(), List.of())
            .withChecked(
                "that the entry"
                    + (content == null ? "" : ", with its content,")
                    + " is among the "
                    + checkpoint.size()
                    + " of "
                    + checkpoint.origin());
    RecordBody recorded = entry.getRecordBody();
    if (recorded != null && !recorded.verdict().isAccepted()) {
      result = result.withCaveat("its record was rejected");
    }
    result =
        verifier
            .addSealResult(result, signers, checkpoint.size())
            .withUnchecked(
                "later entries: a proof cannot show that its record was retracted, or a key revoked")
            .withUnchecked("the verdict: only the whole ledger can be replayed");
    return anchorVerifier.verifyEntryAnchors(
        Stream.concat(
                anchors.stream(), Stream.of(new Anchor(checkpoint, null, Digest.ZERO.toShortHex())))
            .toList(),
        result);
  }
}
