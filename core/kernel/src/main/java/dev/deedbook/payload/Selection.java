package dev.deedbook.payload;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.MemberReader;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Schema;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A choice among candidates. One that Replaces an earlier selection reaffirms it.
 *
 * @param chosen the winners, or null for the outcome "none"
 */
public record Selection(
    String objective,
    List<Digest> considered,
    @Nullable List<Digest> chosen,
    @Nullable String rationale)
    implements Payload {
  private enum NoChoice implements JsonEnum.SnakeCase {
    NONE
  }

  public Selection {
    if (objective.isEmpty()) {
      throw new JsonException("a selection's objective must not be empty");
    }
    considered = List.copyOf(considered);
    chosen = chosen == null ? null : List.copyOf(chosen);
  }

  static Selection read(MemberReader in) {
    return new Selection(
        in.getText("objective"),
        in.get("considered", Selection::readIds),
        in.get("outcome", outcome -> readChosen(in, outcome)).orElse(null),
        in.getNullableText("rationale"));
  }

  private static Optional<List<Digest>> readChosen(MemberReader in, Json outcome) {
    if (outcome.get("selected").isNull()) {
      return switch (in.createEnumReader(NoChoice.values()).apply(outcome)) {
        case NONE -> Optional.empty();
      };
    }
    return Optional.of(
        in.readNested(
            outcome,
            tagged ->
                tagged.getObject(
                    "selected", selected -> selected.get("candidates", Selection::readIds))));
  }

  private static List<Digest> readIds(Json array) {
    return array.asList(Digest::fromJson);
  }

  /** The winners; empty for the outcome "none". */
  public List<Digest> getWinners() {
    return chosen == null ? List.of() : chosen;
  }

  /** Computes the subject of an exact approval of this selection by {@code authorId}. */
  public Digest computeApprovalSubject(String authorId, @Nullable Digest replaced) {
    return Digest.sha256(
        Json.arrayOf(
            Json.of("bellbook.selection-approval.v0.3"),
            Json.of(authorId),
            Digest.toJsonOrNull(replaced),
            toJson()));
  }

  @Override
  public Schema getSchema() {
    return Schema.SELECTION;
  }

  @Override
  public List<Ref> getImpliedRefs() {
    return getWinners().stream().map(Ref::require).toList();
  }

  @Override
  public JsonObject toJson() {
    Json outcome =
        chosen == null
            ? Json.of(NoChoice.NONE.getJsonName())
            : Json.newObject()
                .put(
                    "selected",
                    Json.newObject().put("candidates", Json.arrayOf(chosen, Digest::toJson)))
                .build();
    return Json.newObject()
        .put("considered", Json.arrayOf(considered, Digest::toJson))
        .put("objective", objective)
        .put("outcome", outcome)
        .put("rationale", rationale)
        .build();
  }
}
