package dev.deedbook.payload;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.MemberReader;
import dev.deedbook.record.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A proposed state of the source tree. Its Cause references identify its origin. */
public record Candidate(
    SourceTree source,
    Basis basis,
    @Nullable Digest parent,
    @Nullable String note,
    @Nullable List<Artifact> artifacts)
    implements Payload {
  /** The origin of a candidate. */
  public enum Basis implements JsonEnum.SnakeCase {
    /** From nothing, or from a request. */
    ROOT,
    /** From its parent, which a selection chose. */
    CONTINUATION,
    /** From other candidates or their evaluations, with no selection in between. */
    DERIVATION
  }

  public Candidate {
    artifacts = artifacts == null ? null : List.copyOf(artifacts);
  }

  static Candidate read(MemberReader in) {
    return new Candidate(
        in.getObject("source", SourceTree::read),
        in.getEnum("basis", Basis.values()),
        in.getNullable("parent", Digest::fromJson),
        in.getNullableText("note"),
        in.getOptional("artifacts", in.createListReader(Artifact::read)));
  }

  @Override
  public Schema getSchema() {
    return Schema.CANDIDATE;
  }

  @Override
  public JsonObject toJson() {
    return Json.newObject()
        .putIfPresent("artifacts", Artifact.toJsonOrAbsent(artifacts))
        .put("basis", basis)
        .put("note", note)
        .put("parent", Digest.toJsonOrNull(parent))
        .put("source", source.toJson())
        .build();
  }
}
