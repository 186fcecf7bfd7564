package dev.deedbook.payload;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.MemberReader;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Schema;
import java.util.List;

/**
 * The typed content of a record. Constructors throw {@link JsonException} on values that the
 * specification's decoder rejects.
 */
public sealed interface Payload
    permits Request,
        Action,
        Response,
        Result,
        Capability,
        Approval,
        Summary,
        Refusal,
        Usage,
        Plan,
        Retraction,
        Candidate,
        Evaluation,
        Selection,
        Requirement {
  /** The schema that this payload is written under, unless the proposal sets another. */
  Schema getSchema();

  /** The references that this payload implies, which its record must contain. */
  default List<Ref> getImpliedRefs() {
    return List.of();
  }

  JsonObject toJson();

  /**
   * Decodes a payload that must be in canonical form.
   *
   * @throws JsonException naming the invalid member
   */
  static Payload decode(Schema schema, Bytes data) {
    JsonObject object = data.parseCanonicalObject();
    // Decode non-canonical data too, since a decoding error is more specific.
    Payload payload =
        MemberReader.readIfNormalForm(
            object != null ? object : data.createReader().readSafeValue(),
            members -> read(schema, members));
    if (payload == null || object == null) {
      throw new JsonException(
          "the payload is not in canonical form (RFC 8785, with every member present)");
    }
    return payload;
  }

  /** Decodes a payload in any form. */
  static Payload decodeLeniently(Schema schema, Bytes data) {
    return MemberReader.read(data.createReader().readDocument(), members -> read(schema, members));
  }

  /** The payload of a record that was accepted. */
  static Payload of(KernelRecord accepted) {
    return decode(requireNonNull(Schema.of(accepted.schema())), accepted.data());
  }

  private static Payload read(Schema schema, MemberReader in) {
    return switch (schema) {
      case REQUEST -> Request.read(in);
      case ACTION -> Action.read(in);
      case RESPONSE -> Response.read(in);
      case RESULT, EXTERNAL_RECEIPT, EFFECT_CONFIRMATION -> Result.read(in);
      case CAPABILITY -> Capability.read(in);
      case APPROVAL -> Approval.read(in);
      case SUMMARY -> Summary.read(in);
      case REFUSAL -> Refusal.read(in);
      case USAGE -> Usage.read(in);
      case PLAN -> Plan.read(in);
      case RETRACTION -> Retraction.read(in);
      case CANDIDATE -> Candidate.read(in);
      case EVALUATION -> Evaluation.read(in, false);
      case EVALUATION_V2, ATTESTED_EVALUATION -> Evaluation.read(in, true);
      case SELECTION -> Selection.read(in);
      case REQUIREMENT -> Requirement.read(in);
      case VERDICT -> throw new JsonException("only a verdict record has the verdict schema");
    };
  }
}
