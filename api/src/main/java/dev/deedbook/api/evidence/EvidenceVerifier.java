package dev.deedbook.api.evidence;

import dev.deedbook.api.InvalidRequestException;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationException;
import dev.deedbook.api.format.EvidenceFormat;
import dev.deedbook.api.format.EvidenceLedgerFormat;
import dev.deedbook.api.format.FormatOptions;
import dev.deedbook.api.format.StandaloneFormat;
import dev.deedbook.api.format.StandaloneVerification;
import dev.deedbook.api.format.VerificationContext;
import dev.deedbook.api.input.EvidenceLedgerFiles;
import dev.deedbook.api.input.InputFormat;
import dev.deedbook.api.input.InputResolver;
import dev.deedbook.api.input.JournalOpener;
import dev.deedbook.audit.AnchorVerifier;
import dev.deedbook.bernstein.SealTrustPolicy;
import dev.deedbook.decision.DeliveryVerification;
import dev.deedbook.evidence.EvidenceFile;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import dev.deedbook.ledger.error.Fault;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Executes one {@link VerifyRequest}. */
final class EvidenceVerifier implements VerificationContext {
  private final VerifyRequest request;
  private final OperationContext context;
  private final InputResolver inputs;
  private final Verifier verifier;
  private final RequirementChecker checker;

  /**
   * Reads the keys, checkpoints and rules, so that an error in one is not attributed to the
   * evidence.
   */
  EvidenceVerifier(VerifyRequest request, OperationContext context, InputResolver inputs) {
    this.request = request;
    this.context = context;
    this.inputs = inputs;
    verifier =
        request
            .trust()
            .createVerifier(context)
            .withRequiredCheckpoints(request.requirements().readCheckpoints(context));
    checker = new RequirementChecker(context, request.trust(), request.requirements());
  }

  VerifyResult verify() throws IOException {
    EvidenceFile file =
        request.input() == null ? EvidenceLedgerFiles.find(context, request.path()) : null;
    if (file != null) {
      InputFormat.EVIDENCE_LEDGER.rejectForeignOptions(request.formatOptions());
      return checker.hasRequirements()
          ? createResult(EvidenceLedgerFormat.verifyFile(this, file))
          : new VerifyResult.ChainChecked(file.verify());
    }
    try {
      return verifyInput(inputs.resolveOrLedger(request.input()));
    } catch (IOException | OperationException e) {
      OperationException failure = OperationException.translateException(e);
      if (failure instanceof InvalidRequestException) {
        throw failure;
      }
      return failure.getExitCode() == VerificationStatus.INVALID.getExitCode()
          ? VerifyResult.Completed.of(
              Verification.createInvalid("evidence", Fault.of(failure.getMessage())))
          : new VerifyResult.Unverifiable(failure.getMessage());
    }
  }

  private VerifyResult verifyInput(@Nullable Path path) throws IOException {
    InputFormat format = inputs.detectFormatToVerify(path);
    format.rejectForeignOptions(request.formatOptions());
    if (path != null && format.getImplementation() instanceof StandaloneFormat standalone) {
      return createResult(standalone.verify(this, path));
    }
    try (VerifiedEvidence evidence = inputs.verify(path, verifier)) {
      Verification verification = checker.checkHistory(evidence);
      DeliveryVerification delivery =
          checker.checkDelivery(evidence, verification, request.input());
      return new VerifyResult.Completed(
          delivery == null ? verification : delivery.verification(), false, delivery, null);
    }
  }

  private VerifyResult createResult(StandaloneVerification standalone) {
    return new VerifyResult.Completed(
        checker.failHistoryRequirements(standalone.verification()),
        standalone.hasOwnSignature(),
        null,
        standalone.provenEntry());
  }

  @Override
  public OperationContext getOperationContext() {
    return context;
  }

  @Override
  public FormatOptions getFormatOptions() {
    return request.formatOptions();
  }

  @Override
  public Verifier getVerifier() {
    return verifier;
  }

  @Override
  public AnchorVerifier createAnchorCheck() throws IOException {
    return request.trust().createAnchorCheck(context);
  }

  @Override
  public SealTrustPolicy readJournalSigner() {
    return JournalOpener.readSigner(
        context, request.formatOptions().auditKey(), request.trust().anySigner());
  }

  @Override
  public Verification requireSeal(Verification verification, String reason) {
    return checker.requireSeal(verification, reason);
  }

  @Override
  public Path resolveInput(Path input) throws IOException {
    return inputs.resolveReadable(input);
  }

  @Override
  public EvidenceFormat detectFormat(Path path) throws IOException {
    return inputs.detectFormatToVerify(path).getImplementation();
  }

  @Override
  public VerifiedEvidence openHistory(Path path, Verifier historyVerifier) throws IOException {
    return inputs.verify(path, historyVerifier);
  }
}
