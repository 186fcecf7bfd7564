package dev.deedbook.payload;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.MemberReader;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Schema;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An evaluation of one candidate against one criterion.
 *
 * @param details the evaluator and its inputs; null in the schema {@code bellbook.evaluation.v1}
 */
public record Evaluation(
    Digest candidate,
    String criterion,
    @Nullable String procedure,
    Grade grade,
    @Nullable ExtendedDetails details)
    implements Payload {
  /** Whether the evaluator computed the outcome itself, or reports another party's outcome. */
  public enum Basis implements JsonEnum.SnakeCase {
    RECOMPUTED,
    DECLARED
  }

  /** The program or person that decided, with the hashes of its procedure and its input. */
  public record Decider(
      String id,
      @Nullable String version,
      @Nullable Digest procedureHash,
      @Nullable Digest inputHash) {
    private static Decider read(MemberReader in) {
      return new Decider(
          in.getText("id"),
          in.getNullableText("version"),
          in.getNullable("procedure_hash", Digest::fromJson),
          in.getNullable("input_hash", Digest::fromJson));
    }

    private Json toJson() {
      return Json.newObject()
          .put("id", id)
          .put("input_hash", Digest.toJsonOrNull(inputHash))
          .put("procedure_hash", Digest.toJsonOrNull(procedureHash))
          .put("version", version)
          .build();
    }
  }

  /**
   * The members of the extended schemas: the evaluator, the evaluated artifacts and the covered
   * requirements.
   */
  public record ExtendedDetails(
      Decider decider, Basis basis, List<Artifact> evidence, List<Digest> requirements) {
    public ExtendedDetails {
      evidence = List.copyOf(evidence);
      requirements = List.copyOf(requirements);
    }

    private static ExtendedDetails read(MemberReader in) {
      return new ExtendedDetails(
          in.getObject("evaluator", Decider::read),
          in.getEnum("basis", Basis.values()),
          in.get("evidence", in.createListReader(Artifact::read)),
          in.get("requirements", ids -> ids.asList(Digest::fromJson)));
    }
  }

  public Evaluation {
    if (criterion.isEmpty()) {
      throw new JsonException("an evaluation's criterion must not be empty");
    }
    if (details == null
        && grade instanceof Grade.Categorical mark
        && mark.compareTo(Grade.Categorical.FAILED) > 0) {
      throw new JsonException(
          "the outcome " + grade.toQueryString() + " needs an evaluation that names its evaluator");
    }
  }

  static Evaluation read(MemberReader in, boolean isExtended) {
    return new Evaluation(
        in.get("candidate", Digest::fromJson),
        in.getText("criterion"),
        in.getNullableText("procedure"),
        in.get("outcome", outcome -> readGrade(in, outcome)),
        isExtended ? ExtendedDetails.read(in) : null);
  }

  private static Grade readGrade(MemberReader in, Json outcome) {
    if (outcome.get("scored").isNull()) {
      return in.createEnumReader(Grade.Categorical.values()).apply(outcome);
    }
    return in.readNested(
        outcome,
        tagged ->
            tagged.getObject(
                "scored",
                score ->
                    new Grade.Score(
                        score.get("value", Json::asLong),
                        score.get("scale", scale -> (int) scale.asCount(255)))));
  }

  public boolean isPassed() {
    return grade == Grade.Categorical.PASSED;
  }

  /** Returns the ids of the requirements that this evaluation covers. */
  public List<Digest> getRequirements() {
    return details == null ? List.of() : details.requirements();
  }

  @Override
  public Schema getSchema() {
    return details == null ? Schema.EVALUATION : Schema.EVALUATION_V2;
  }

  @Override
  public List<Ref> getImpliedRefs() {
    var refs = new ArrayList<Ref>(List.of(Ref.use(candidate)));
    for (Digest requirement : getRequirements()) {
      refs.add(Ref.use(requirement));
    }
    return refs;
  }

  @Override
  public JsonObject toJson() {
    JsonObject.Builder json =
        Json.newObject()
            .put("candidate", candidate.toJson())
            .put("criterion", criterion)
            .put("outcome", grade.toJson())
            .put("procedure", procedure);
    if (details != null) {
      json.put("basis", details.basis())
          .put("evaluator", details.decider().toJson())
          .put("evidence", Json.arrayOf(details.evidence(), Artifact::toJson))
          .put("requirements", Json.arrayOf(details.requirements(), Digest::toJson));
    }
    return json.build();
  }
}
