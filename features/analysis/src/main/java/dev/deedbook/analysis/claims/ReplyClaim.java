package dev.deedbook.analysis.claims;

import dev.deedbook.analysis.commands.ClaimType;
import org.jspecify.annotations.Nullable;

/**
 * A statement in a reply that something succeeded.
 *
 * @param quote the words of the reply that make it
 * @param command the command or tool that it names, such as "go test ./auth" or "mypy", or null
 * @param count how many tests it says passed, or null
 * @param commitId the commit that it names, perhaps abbreviated, or null
 * @param isImplied whether {@code type} is inferred from general words, as in "all checks pass", so
 *     that the absence of such a check is no alarm
 */
public record ReplyClaim(
    ClaimType type,
    String quote,
    Scope scope,
    @Nullable String command,
    @Nullable Long count,
    @Nullable String commitId,
    boolean isImplied) {
  /** How much a claim covers. */
  public enum Scope {
    /** As in "all tests pass" and "the full suite is green". */
    ALL,
    /** As in "the new tests pass" and "TestLogin passes". */
    SUBSET,
    UNSTATED
  }
}
