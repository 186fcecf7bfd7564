package dev.deedbook.api.evidence;

import dev.deedbook.api.ExitCodes;
import dev.deedbook.api.OperationResult;
import dev.deedbook.api.format.ProvenEntry;
import dev.deedbook.decision.DeliveryVerification;
import dev.deedbook.evidence.TrailVerification;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerificationStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The result of a {@link VerifyRequest}, for every format. */
public sealed interface VerifyResult extends OperationResult {
  /** Returns the answer and its reasons, in one line. */
  String getSummary();

  /** Whether the evidence is intact and vouched for, and meets every requirement. */
  boolean isAccepted();

  /**
   * The evidence was read, and has an answer.
   *
   * @param hasOwnSignature whether the format is signed other than by a checkpoint
   * @param delivery null unless a delivery was required of intact evidence
   * @param provenEntry null unless the evidence is a valid proof
   */
  record Completed(
      Verification verification,
      boolean hasOwnSignature,
      @Nullable DeliveryVerification delivery,
      @Nullable ProvenEntry provenEntry)
      implements VerifyResult {
    public static Completed of(Verification verification) {
      return new Completed(verification, false, null, null);
    }

    @Override
    public String getSummary() {
      var reasons = new StringJoiner("; ");
      verification.getReasons().forEach(finding -> reasons.add(finding.text()));
      // Integrity is stated only where it cannot be mistaken for a better answer.
      if (isIntegrityInSummary()) {
        reasons.add(describeIntegrity());
      }
      VerificationStatus answer = verification.answer();
      String label =
          switch (answer) {
            case CLEAN, TAINTED, INCOMPLETE, INVALID -> answer.getJsonName();
            case UNVOUCHED -> "Not vouched for";
            case UNMET -> "Not met";
          };
      return label + ": " + reasons;
    }

    /** Returns the checks that passed, including integrity unless the summary states it. */
    public List<String> listPassedChecks() {
      var checks = new ArrayList<>(verification.checked());
      if (verification.fault() == null && !isIntegrityInSummary()) {
        checks.addFirst(describeIntegrity());
      }
      return checks;
    }

    private boolean isIntegrityInSummary() {
      return verification.answer() == VerificationStatus.CLEAN
          || verification.answer() == VerificationStatus.TAINTED;
    }

    private String describeIntegrity() {
      boolean isUnsigned = !hasOwnSignature && verification.seal() == null;
      return "the "
          + verification.subject()
          + " is intact"
          + (isUnsigned ? ", and has no signer" : "");
    }

    @Override
    public boolean isAccepted() {
      return verification.answer().isAccepted();
    }

    @Override
    public int getExitCode() {
      return verification.answer().getExitCode();
    }

    @Override
    public Json toJson() {
      return VerificationJson.encode(verification, getSummary())
          .putIfPresent("delivery", delivery == null ? null : delivery.toJson())
          .putIfPresent("entry", provenEntry == null ? null : provenEntry.entry())
          .putIfPresent("content", provenEntry == null ? null : provenEntry.content())
          .build();
    }
  }

  /** A file of mcp-evidence-ledger, reported as that tool does. */
  record ChainChecked(TrailVerification check) implements VerifyResult {
    @Override
    public String getSummary() {
      return check.formatSummary();
    }

    @Override
    public boolean isAccepted() {
      return check.answer().isAccepted();
    }

    @Override
    public int getExitCode() {
      return check.answer() == VerificationStatus.UNVOUCHED && check.checkedCount() == 0
          ? ExitCodes.NO_INPUT
          : check.answer().getExitCode();
    }

    @Override
    public Json toJson() {
      return check.toJson();
    }
  }

  /** The input is missing, empty, unreadable or not evidence. */
  record Unverifiable(String cause) implements VerifyResult {
    @Override
    public String getSummary() {
      return "Cannot verify: " + cause;
    }

    @Override
    public boolean isAccepted() {
      return false;
    }

    @Override
    public int getExitCode() {
      return ExitCodes.NO_INPUT;
    }

    @Override
    public Json toJson() {
      return Json.newObject()
          .put("answer", "Cannot verify")
          .put("exit_code", getExitCode())
          .put("cause", cause)
          .build();
    }
  }
}
