package dev.deedbook.profile;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of evaluating one profile on a history.
 *
 * @param profile null if no profile has this id
 * @param declaration the receipt's declaration, or null if only the caller required the profile
 */
public record ProfileResult(
    String id,
    @Nullable Profile profile,
    List<ClauseResult> clauses,
    @Nullable ProfileDeclaration declaration) {
  /** Whether every clause holds. */
  public enum Conformance implements JsonEnum {
    CONFORMANT,
    NON_CONFORMANT,
    UNKNOWN
  }

  public Conformance getConformance() {
    if (profile == null) {
      return Conformance.UNKNOWN;
    }
    return clauses.stream().allMatch(ClauseResult::passed)
        ? Conformance.CONFORMANT
        : Conformance.NON_CONFORMANT;
  }

  public Digest getHash() {
    return profile == null ? Digest.ZERO : profile.toDeclaration().hash();
  }

  /** Whether the receipt declares another version of this profile than the one evaluated. */
  private boolean isMisdeclared() {
    return profile != null && declaration != null && !declaration.equals(profile.toDeclaration());
  }

  public boolean isMet() {
    return getConformance() == Conformance.CONFORMANT && !isMisdeclared();
  }

  /**
   * Whether and how the receipt declares the profile, in the wording of the reference validator.
   */
  public String describeDeclaration(String undeclaredText) {
    if (declaration == null) {
      return undeclaredText;
    }
    return profile == null
        ? "declared"
        : isMisdeclared() ? "declared, DECLARATION MISMATCH" : "declared, declaration matches";
  }

  public Json toJson() {
    return Json.newObject()
        .put(
            "clauses",
            Json.arrayOf(
                clauses,
                clause ->
                    Json.newObject()
                        .put("detail", clause.detail())
                        .put("id", clause.id())
                        .put("passed", clause.passed())
                        .build()))
        .putIfPresent(
            "declaration_matches",
            profile == null || declaration == null ? null : Json.of(!isMisdeclared()))
        .put("declared", declaration != null)
        .put("hash", getHash().toJson())
        .put("id", id)
        .put("met", isMet())
        .put("status", getConformance())
        .build();
  }
}
