package dev.deedbook.ledger;

import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.json.Json;
import dev.deedbook.kernel.History;
import dev.deedbook.ledger.error.Fault;
import dev.deedbook.tlog.Checkpoint;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of a verification: its findings, and what was and was not checked. Immutable.
 *
 * @param subject what was verified, such as "ledger of 12 entries"
 * @param findings all findings that affect the status, and any caveats
 * @param fault the first fault, if it is invalid
 * @param seal the checkpoint and its signer, if the format has one and its signature is valid
 */
public record Verification(
    String subject,
    List<Finding> findings,
    @Nullable Fault fault,
    @Nullable Seal seal,
    @Nullable Digest rulesHash,
    List<String> checked,
    List<String> unchecked) {
  /**
   * A finding, and the status that it implies.
   *
   * @param isConfirmation whether the finding supports the evidence, as a trusted anchor does
   */
  public record Finding(VerificationStatus answer, String text, boolean isConfirmation) {
    public Json toJson() {
      return Json.newObject().put("answer", answer).put("text", text).build();
    }
  }

  /** A checkpoint with a valid signature, its signer, and whether that signer is trusted. */
  public record Seal(Checkpoint checkpoint, PublicKey signer, boolean trusted) {}

  public Verification {
    findings = List.copyOf(findings);
    checked = List.copyOf(checked);
    unchecked = List.copyOf(unchecked);
  }

  public static Verification createInvalid(String subject, Fault fault) {
    return new Verification(
        subject,
        List.of(new Finding(VerificationStatus.INVALID, fault.toString(), false)),
        fault,
        null,
        null,
        List.of(),
        List.of());
  }

  /** Evidence in which no fault was found, of a format that has neither seal nor rules. */
  public static Verification createUnsigned(String subject) {
    return new Verification(subject, List.of(), null, null, null, List.of(), List.of());
  }

  /** A history that replayed without a fault, which is tainted if anything in it is retracted. */
  public static Verification createIntact(String subject, History history, @Nullable Seal seal) {
    var intact =
        new Verification(
            subject, List.of(), null, seal, history.getRules().getHash(), List.of(), List.of());
    return history.getRetractedCount() == 0
        ? intact
        : intact.withFinding(
            VerificationStatus.TAINTED,
            history.getRetractedCount()
                + " retracted and "
                + history.getTaintedCount()
                + " tainted records");
  }

  public VerificationStatus answer() {
    VerificationStatus mostSevere = VerificationStatus.CLEAN;
    for (Finding finding : findings) {
      mostSevere = finding.answer.compareTo(mostSevere) > 0 ? finding.answer : mostSevere;
    }
    return mostSevere;
  }

  /** The findings that lead to {@link #answer}. Those of a clean answer are its confirmations. */
  public List<Finding> getReasons() {
    VerificationStatus answer = answer();
    return findings.stream()
        .filter(finding ->
            answer == VerificationStatus.CLEAN ? finding.isConfirmation : finding.answer == answer)
        .toList();
  }

  /** The findings that are not among {@link #getReasons}, the most severe first. */
  public List<Finding> getNotes() {
    List<Finding> reasons = getReasons();
    return findings.stream()
        .filter(finding -> !reasons.contains(finding))
        .sorted(Comparator.comparing(Finding::answer).reversed())
        .toList();
  }

  /** The findings that say that evidence was lost. */
  public List<Finding> getLosses() {
    return findings.stream()
        .filter(finding -> finding.answer == VerificationStatus.INCOMPLETE)
        .toList();
  }

  public Verification withFinding(VerificationStatus answer, String text) {
    return addFinding(new Finding(answer, text, false));
  }

  /** Adds a finding that a requirement is met. */
  public Verification addConfirmation(String text) {
    return addFinding(new Finding(VerificationStatus.CLEAN, text, true));
  }

  private Verification addFinding(Finding finding) {
    return new Verification(
        subject, appendItem(findings, finding), fault, seal, rulesHash, checked, unchecked);
  }

  /** Adds a finding that does not affect the status. */
  public Verification withCaveat(String text) {
    return withFinding(VerificationStatus.CLEAN, text);
  }

  public Verification withChecked(String description) {
    return new Verification(
        subject, findings, fault, seal, rulesHash, appendItem(checked, description), unchecked);
  }

  public Verification withUnchecked(String description) {
    return new Verification(
        subject, findings, fault, seal, rulesHash, checked, appendItem(unchecked, description));
  }

  private static <T> List<T> appendItem(List<T> items, T item) {
    var extended = new ArrayList<>(items);
    extended.add(item);
    return extended;
  }
}
