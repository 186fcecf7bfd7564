package dev.deedbook.api.evidence;

import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.format.VerificationContext;
import dev.deedbook.api.input.TrustOptions;
import dev.deedbook.decision.DeliveryVerification;
import dev.deedbook.kernel.Rejection;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.policy.EnforcedProfile;
import dev.deedbook.profile.ProfileEvaluator;
import dev.deedbook.profile.ProfileResult;
import dev.deedbook.source.TreeComparison;
import dev.deedbook.store.DirectoryStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks verified evidence against a request's trust and requirements, and the profiles that it
 * declares.
 */
final class RequirementChecker {
  private final OperationContext context;
  private final TrustOptions trust;
  private final Requirements requirements;
  private final @Nullable Rules requiredRules;

  RequirementChecker(OperationContext context, TrustOptions trust, Requirements requirements) {
    this.context = context;
    this.trust = trust;
    this.requirements = requirements;
    requiredRules = context.readExplicitRules();
  }

  /** Whether the request requires a signature or a history of judged records. */
  boolean hasRequirements() {
    return !trust.trust().isEmpty() || !listHistoryOptions().isEmpty();
  }

  private List<String> listHistoryOptions() {
    return Stream.of(
            Map.entry("delivery", requirements.delivery()),
            Map.entry("tree", requirements.tree() != null),
            Map.entry("rules", requiredRules != null),
            Map.entry("require-profile", !requirements.requireProfile().isEmpty()),
            Map.entry("checkpoint", !requirements.checkpoint().isEmpty()))
        .filter(Map.Entry::getValue)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Adds a finding for each requirement, since evidence without a history meets none. */
  Verification failHistoryRequirements(Verification verification) {
    Verification result = verification;
    if (verification.fault() == null) {
      for (String option : listHistoryOptions()) {
        result =
            result.withFinding(
                VerificationStatus.UNMET,
                "the evidence holds no whole history for --" + option + " to check");
      }
    }
    return result;
  }

  Verification requireSeal(Verification verification, String reason) {
    return !trust.trust().isEmpty() && verification.fault() == null && verification.seal() == null
        ? verification.withFinding(VerificationStatus.UNVOUCHED, reason)
        : verification;
  }

  /** Checks everything but the delivery. */
  Verification checkHistory(VerifiedEvidence evidence) throws IOException {
    Verification result = trust.verifyAnchors(context, evidence);
    if (result.fault() != null) {
      return result;
    }
    if (!requirements.checkpoint().isEmpty() && !evidence.hasEntries()) {
      result =
          result.withFinding(
              VerificationStatus.UNMET, "the evidence has no entries to compare with a checkpoint");
    }
    result = requireSeal(result, VerificationContext.NO_SIGNER);
    if (requirements.requireProfile().contains(EnforcedProfile.ID)) {
      result = EnforcedProfile.checkEvidence(evidence, result, context.getHome());
    }
    return checkProfiles(evidence, checkRules(evidence, result));
  }

  private Verification checkRules(VerifiedEvidence evidence, Verification verification)
      throws IOException {
    if (requiredRules == null) {
      return verification;
    }
    Rejection conflict =
        requiredRules.getHash().equals(verification.rulesHash())
            ? null
            : evidence.findVerdictConflict(requiredRules);
    return conflict == null
        ? verification.withChecked("every verdict under the given rules")
        : verification.withFinding(
            VerificationStatus.UNMET, "the given rules do not hold: " + conflict);
  }

  private Verification checkProfiles(VerifiedEvidence evidence, Verification verification) {
    List<String> profileIds = requirements.listKernelProfiles();
    if (profileIds.isEmpty() && evidence.getDeclaredProfiles().isEmpty()) {
      return verification;
    }
    Verification result = verification;
    var profiles =
        new ProfileEvaluator(
            evidence.getReplayResult(), evidence.getRecords(), evidence.getDeclaredProfiles());
    for (ProfileResult profile : profiles.evaluateProfiles(profileIds)) {
      result =
          profile.isMet()
              ? result.withChecked("the profile " + profile.id())
              : result.withFinding(
                  VerificationStatus.UNMET,
                  "the profile "
                      + TextFormatter.toSingleLine(profile.id(), 60)
                      + " "
                      + describeFailure(profile));
    }
    return result;
  }

  private static String describeFailure(ProfileResult profile) {
    return profile.clauses().stream()
        .filter(clause -> !clause.passed())
        .findFirst()
        .map(clause ->
            "fails clause "
                + clause.id()
                + " ("
                + TextFormatter.toSingleLine(clause.detail(), 200)
                + ")")
        .orElse(profile.profile() == null ? "is unknown" : "is declared in another version");
  }

  /** Returns null if the evidence is invalid, or no delivery is required. */
  @Nullable DeliveryVerification checkDelivery(
      VerifiedEvidence evidence, Verification verification, @Nullable Path input) {
    Path tree = requirements.tree();
    if (verification.fault() != null || (!requirements.delivery() && tree == null)) {
      return null;
    }
    return DeliveryVerification.verify(
        evidence, verification, tree == null ? null : describeSource(tree, input));
  }

  /** The evidence and the key files may lie inside {@code tree}, and are excluded from it. */
  private DeliveryVerification.ReceivedSource describeSource(Path tree, @Nullable Path input) {
    List<Path> excludedFiles =
        Stream.concat(Stream.ofNullable(input), trust.trust().stream().map(Path::of))
            .map(path -> DirectoryStore.resolveRealPath(context.resolvePath(path)))
            .filter(Files::isRegularFile)
            .toList();
    return new DeliveryVerification.ReceivedSource(
        tree.toString(),
        source ->
            context.readInput(
                "the tree",
                tree,
                path ->
                    TreeComparison.compare(
                        source, path, excludedFiles, context.getChildEnvironment())));
  }
}
