package dev.deedbook.decision;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.payload.SourceTree;
import dev.deedbook.profile.DeliveryClaim;
import dev.deedbook.source.TreeComparison;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The result of a recipient's verification of a delivery.
 *
 * @param verification the verification of the evidence, extended with the delivery's findings
 * @param delivery null if the evidence has no claim
 * @param treeMatches null if no source was compared
 */
public record DeliveryVerification(
    Verification verification, @Nullable Delivery delivery, @Nullable Boolean treeMatches) {
  private static final int UNCOMPARED_LISTED_MAX = 20;

  /** The source that the recipient received, with its display name. */
  public record ReceivedSource(String name, Function<SourceTree, TreeComparison> comparator) {}

  /**
   * Checks the newest claim.
   *
   * @param integrity the integrity verification of {@code evidence}, which must have no fault
   */
  public static DeliveryVerification verify(
      VerifiedEvidence evidence, Verification integrity, @Nullable ReceivedSource received) {
    var decisions =
        new Decisions(evidence.getReplayResult().history(), evidence.getRecords(), null);
    DeliveryClaim claim = Delivery.findNewestClaim(decisions);
    if (claim == null) {
      return new DeliveryVerification(
          integrity.withFinding(
              VerificationStatus.UNMET, "the evidence contains no delivery claim"),
          null,
          null);
    }
    Delivery delivery = Delivery.assessClaim(decisions, claim, evidence.getDeclaredProfiles());
    Verification result = integrity;
    for (String problem : delivery.problems()) {
      result = result.withFinding(VerificationStatus.UNMET, problem);
    }
    if (delivery.problems().isEmpty()) {
      result =
          result
              .withChecked(
                  "that the candidate stands, and that another actor passed it on each requirement")
              .withUnchecked("the checks themselves: they were not run again");
    }
    RecordRow currentRequest = decisions.findCurrentRequest();
    if (currentRequest != null
        && !currentRequest.equals(delivery.request())
        && currentRequest.getIndex() > claim.selection().getIndex()) {
      result = result.withCaveat("a later request has no delivery");
    }
    Boolean treeMatches = null;
    if (received == null) {
      result = result.withUnchecked("the source: pass --tree DIR to compare it");
    } else {
      TreeComparison tree = received.comparator.apply(delivery.source());
      treeMatches = tree.matches();
      result = addComparison(result, received.name, tree);
    }
    if (result.answer().isAccepted()) {
      result = result.addConfirmation("the delivery holds" + describeTestChanges(delivery));
    }
    return new DeliveryVerification(result, delivery, treeMatches);
  }

  private static String describeTestChanges(Delivery delivery) {
    return delivery.dependsOnChangedTests()
        ? " only with tests that the candidate changed"
        : delivery.hasTestChanges() ? " with the original tests, which the candidate changed" : "";
  }

  private static Verification addComparison(
      Verification verification, String name, TreeComparison tree) {
    if (!tree.matches()) {
      return verification.withFinding(
          VerificationStatus.UNMET, name + " is not the delivered source");
    }
    Verification result = verification.withChecked("that " + name + " is the delivered source");
    List<String> uncompared = tree.uncompared();
    int listedCount = Math.min(UNCOMPARED_LISTED_MAX, uncompared.size());
    return uncompared.isEmpty()
        ? result
        : result.withUnchecked(
            "what Git ignores in "
                + name
                + ": "
                + String.join(", ", uncompared.subList(0, listedCount))
                + (uncompared.size() > listedCount
                    ? ", and " + (uncompared.size() - listedCount) + " more"
                    : ""));
  }

  public List<String> formatLines() {
    return delivery == null ? List.of() : delivery.formatLines();
  }

  /**
   * Returns the delivery as JSON. {@code accepted} is false whenever the verification is not
   * accepted, as for an unknown signer.
   */
  public Json toJson() {
    if (delivery == null) {
      return Json.NULL;
    }
    JsonObject.Builder json =
        delivery.toJson().toBuilder().put("accepted", verification.answer().isAccepted());
    return (treeMatches == null ? json : json.put("tree_matches", treeMatches.booleanValue()))
        .build();
  }
}
