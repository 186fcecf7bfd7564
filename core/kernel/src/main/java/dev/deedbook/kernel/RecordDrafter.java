package dev.deedbook.kernel;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.json.JsonException;
import dev.deedbook.payload.Action;
import dev.deedbook.payload.Payload;
import dev.deedbook.record.Author;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Role;
import dev.deedbook.record.Schema;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;

/** Converts a proposal to the next record of a history. */
final class RecordDrafter {
  private RecordDrafter() {}

  static PrevalidatedRecord draftRecord(Proposal proposal, History history) {
    List<Ref> refs = collectRefs(proposal, history);
    Bytes data = proposal.encodePayload();
    if (data.length() > KernelRecord.PAYLOAD_BYTES_MAX || refs.size() > KernelRecord.REFS_MAX) {
      throw new JsonException(
          "a record may have at most "
              + KernelRecord.PAYLOAD_BYTES_MAX
              + " payload bytes and "
              + KernelRecord.REFS_MAX
              + " references, found "
              + data.length()
              + " bytes and "
              + refs.size()
              + " references");
    }
    Rules rules = history.getRules();
    Schema schema = proposal.getSchema();
    var record =
        new KernelRecord(
            Digest.ZERO,
            rules.getSpace(),
            requireNonNullElse(proposal.getThread(), rules.getSpace()),
            history.getNextTime(),
            resolveAuthor(proposal, rules),
            schema.getKind(),
            schema.getId(),
            data,
            refs,
            RecordValidator.deriveEvidence(schema, refs, history.getTables()));
    SigningKey key = proposal.getSigningKey();
    return key == null
        ? PrevalidatedRecord.ofDraft(record.withComputedId(), null)
        : PrevalidatedRecord.ofDraft(record.signedWith(key), key.getPublicKey());
  }

  /**
   * Returns the explicit references, those that the payload implies, and an action's capability,
   * sorted.
   */
  private static List<Ref> collectRefs(Proposal proposal, History history) {
    Payload payload = proposal.getPayload();
    var refs = new TreeSet<>(proposal.getRefs());
    refs.addAll(payload.getImpliedRefs());
    if (payload instanceof Action action) {
      RecordRow capability =
          history.findCapability(proposal.getAuthor(), action.actionClass(), action.scope());
      if (capability != null && capability.isSound()) {
        refs.add(Ref.require(capability.getId()));
      }
    }
    return List.copyOf(refs);
  }

  private static Author resolveAuthor(Proposal proposal, Rules rules) {
    Role role = rules.getRoles().get(proposal.getAuthor());
    return new Author(
        proposal.getAuthor(),
        role != null
            ? role
            : Arrays.stream(Role.values())
                .filter(proposal.getSchema().getKind()::allowsRole)
                .findFirst()
                .orElseThrow());
  }
}
