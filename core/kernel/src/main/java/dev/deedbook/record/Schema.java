package dev.deedbook.record;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.JsonEnum;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The payload formats. A record names its schema by the SHA-256 of the schema's name. */
@SuppressWarnings("ImmutableEnumChecker") // Digest is immutable.
public enum Schema implements JsonEnum {
  REQUEST("request.v1", Kind.REQUEST, Evidence.REPORTED),
  ACTION("action.v1", Kind.ACTION, Evidence.REPORTED),
  RESPONSE("response.v1", Kind.RESPONSE, Evidence.REPORTED),
  RESULT("result.v1", Kind.RESULT, Evidence.REPORTED),
  EXTERNAL_RECEIPT("result.external_receipt.v1", Kind.RESULT, Evidence.VERIFIED),
  EFFECT_CONFIRMATION("result.effect_confirmation.v1", Kind.RESULT, Evidence.REPORTED),
  CAPABILITY("capability.v1", Kind.CAPABILITY, Evidence.REPORTED),
  APPROVAL("approval.v1", Kind.APPROVAL, Evidence.REPORTED),
  SUMMARY("summary.v1", Kind.SUMMARY, Evidence.INFERRED),
  REFUSAL("refusal.v1", Kind.REFUSAL, Evidence.REPORTED),
  USAGE("usage.v1", Kind.USAGE, Evidence.REPORTED),
  VERDICT("verdict.v1", Kind.VERDICT, Evidence.DETERMINISTIC),
  PLAN("plan.v1", Kind.PLAN, Evidence.INFERRED),
  RETRACTION("retraction.v1", Kind.RETRACTION, Evidence.REPORTED),
  CANDIDATE("candidate.v1", Kind.CANDIDATE, Evidence.REPORTED),
  EVALUATION("evaluation.v1", Kind.EVALUATION, Evidence.REPORTED),
  SELECTION("selection.v1", Kind.SELECTION, Evidence.INFERRED),
  REQUIREMENT("requirement.v1", Kind.REQUIREMENT, Evidence.REPORTED),
  EVALUATION_V2("evaluation.v2", Kind.EVALUATION, Evidence.REPORTED),
  ATTESTED_EVALUATION("evaluation.attested.v1", Kind.EVALUATION, Evidence.VERIFIED);

  private static final Map<Digest, Schema> BY_ID = new HashMap<>();

  static {
    for (Schema schema : values()) {
      BY_ID.put(schema.id, schema);
    }
  }

  private final String fullName;
  private final Digest id;
  private final Kind kind;
  private final Evidence baseEvidence;

  Schema(String name, Kind kind, Evidence baseEvidence) {
    fullName = "bellbook." + name;
    id = Digest.sha256(fullName);
    this.kind = kind;
    this.baseEvidence = baseEvidence;
  }

  /** The schema with this id, or null. */
  public static @Nullable Schema of(Digest id) {
    return BY_ID.get(id);
  }

  public Digest getId() {
    return id;
  }

  public Kind getKind() {
    return kind;
  }

  /** The strongest evidence that a record of this schema can have. */
  public Evidence getBaseEvidence() {
    return baseEvidence;
  }

  public boolean existsIn(SpecVersion spec) {
    return spec != SpecVersion.V0_3 || compareTo(REQUIREMENT) < 0;
  }

  @Override
  public String getJsonName() {
    return fullName;
  }
}
