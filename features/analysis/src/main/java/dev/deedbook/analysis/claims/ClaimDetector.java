package dev.deedbook.analysis.claims;

import dev.deedbook.analysis.commands.ClaimType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the claims in an English reply, in time that is linear in its length. */
public final class ClaimDetector {
  /** A longer sentence is data. The limit bounds the work per phrase. */
  private static final int SENTENCE_TOKENS_MAX = 400;

  private ClaimDetector() {}

  /** Returns the claims in the order of the text. */
  public static List<ReplyClaim> findClaims(String reply) {
    // A sentence can qualify those above it, so they are read from the last to the first.
    var claims = new ArrayList<ReplyClaim>();
    var failures = new AdmittedFailures();
    boolean precedesListedClaim = false;
    Sentence next = null;
    for (Sentence sentence : ReplySegmenter.segment(reply).reversed()) {
      List<LocatedClaim> found = findInSentence(sentence, next);
      next = sentence;
      boolean introducesClaims = precedesListedClaim && sentence.tokens().getLast().hasText(":");
      for (LocatedClaim located : found.reversed()) {
        ReplyClaim claim = located.claim();
        // The list after "Verification passed:" says exactly which checks are meant.
        boolean isSuperseded = introducesClaims && isGeneral(claim);
        if (!isSuperseded && (located.hasResult() || !failures.covers(claim))) {
          claims.add(claim);
        }
      }
      failures.addPreceding(sentence, !found.isEmpty());
      precedesListedClaim = sentence.isItem() && !found.isEmpty();
    }
    return claims.reversed().stream().distinct().toList();
  }

  private static List<LocatedClaim> findInSentence(Sentence sentence, @Nullable Sentence next) {
    boolean mentionsChecks = CheckClaimFinder.isCandidate(sentence);
    boolean mentionsGit = ImpliedGitClaimFinder.isCandidate(sentence);
    if (sentence.context() == Sentence.Context.EXCLUDED
        || sentence.tokens().size() > SENTENCE_TOKENS_MAX
        || !(mentionsChecks || mentionsGit)) {
      return List.of();
    }
    List<Phrase> phrases = Phrase.split(sentence.tokens());
    var claims = new ArrayList<LocatedClaim>();
    if (mentionsChecks) {
      claims.addAll(CheckClaimFinder.findClaims(sentence, phrases));
    }
    if (mentionsGit) {
      claims.addAll(
          ImpliedGitClaimFinder.addClaims(
              sentence, phrases, next, GitClaimFinder.findClaims(sentence, phrases)));
    }
    claims.sort(Comparator.comparingInt(LocatedClaim::offset));
    return claims.size() < 2 ? claims : removeRepetitions(claims);
  }

  /**
   * Retains one claim for "unit and integration tests pass", and for "all green: the tests pass".
   */
  private static List<LocatedClaim> removeRepetitions(List<LocatedClaim> claims) {
    Set<ClaimType> explicitTypes =
        claims.stream()
            .map(LocatedClaim::claim)
            .filter(claim -> !claim.isImplied())
            .map(ReplyClaim::type)
            .collect(Collectors.toSet());
    var distinct = new LinkedHashMap<ReplyClaim, LocatedClaim>();
    for (LocatedClaim located : claims) {
      ReplyClaim claim = located.claim();
      if (!isGeneral(claim) || !explicitTypes.contains(claim.type())) {
        distinct.putIfAbsent(
            new ReplyClaim(
                claim.type(),
                "",
                claim.scope(),
                claim.command(),
                claim.count(),
                claim.commitId(),
                claim.isImplied()),
            located);
      }
    }
    return List.copyOf(distinct.values());
  }

  private static boolean isGeneral(ReplyClaim claim) {
    return claim.isImplied() && claim.command() == null && claim.commitId() == null;
  }
}
