package dev.deedbook.api.decisions;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.GenerateBuilder;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.OutputFormats;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.VerificationFailedException;
import dev.deedbook.bellbook.Receipts;
import dev.deedbook.decision.Decisions;
import dev.deedbook.decision.Delivery;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.Actors;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.profile.DeliveryClaim;
import dev.deedbook.profile.Profile;
import dev.deedbook.profile.ProfileDeclaration;
import dev.deedbook.profile.ProfileEvaluator;
import dev.deedbook.receipt.ReceiptMetadata;
import dev.deedbook.record.Kind;
import dev.deedbook.store.OutputFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Claims that a candidate meets a request, and exports the evidence.
 *
 * @param candidate the default is the winner of the newest selection, which must stand
 * @param out a sealed .deed file, or a Bellbook receipt if the name ends in .json
 */
@GenerateBuilder
public record DeliverRequest(
    @Nullable String candidate,
    Path out,
    @Nullable String request,
    boolean force,
    RecordOptions options)
    implements Operation<DeliverResult> {
  public DeliverRequest {
    RequestChecks.requirePresent(out, "out");
    options = requireNonNullElse(options, RecordOptions.DEFAULTS);
  }

  /** Rolls back the transaction of a claim that does not hold. */
  private static final class UnmetDeliveryException extends RuntimeException {
    private static final long serialVersionUID = 1;

    final transient DeliverResult result;

    UnmetDeliveryException(DeliverResult result) {
      super(null, null, false, false);
      this.result = result;
    }
  }

  @Override
  public DeliverResult execute(OperationContext context) throws IOException {
    OutputFile file =
        context.resolveOutputFile(
            out, isReceipt() ? OutputFormats.RECEIPT : OutputFormats.DEED, force);
    // Fails for a missing ledger, which a write would create.
    context.getLedger().withLedger(Ledger::getHead);
    try {
      DeliverResult result = new DecisionWriter(context, options).write(this::commitClaim);
      exportEvidence(context, file);
      return result;
    } catch (UnmetDeliveryException e) {
      return e.result;
    }
  }

  private boolean isReceipt() {
    return out.toString().toLowerCase(Locale.ROOT).endsWith(".json");
  }

  private DeliverResult createResult(Delivery delivery) {
    return new DeliverResult(
        delivery.problems().isEmpty() ? out : null,
        isReceipt(),
        delivery.problems(),
        delivery.formatLines(),
        delivery.toJson());
  }

  private Delivery requireMet(Delivery delivery) {
    if (!delivery.problems().isEmpty()) {
      throw new UnmetDeliveryException(createResult(delivery));
    }
    return delivery;
  }

  private DeliverResult commitClaim(DecisionScope scope) throws IOException {
    Decisions decisions = scope.getDecisions();
    Delivery delivery =
        requireMet(
            Delivery.assess(decisions, scope.resolveRequest(request), resolveCandidate(decisions)));
    if (delivery.listEvidenceIds().isEmpty()) {
      throw new OperationFailedException(
          "a delivery needs a requirement that is met. Record one with `deedbook requirement add`, and `deedbook check` it");
    }
    DeliveryClaim claim = Delivery.findNewestClaim(decisions);
    if (claim == null
        || !claim.selection().isSound()
        || !decisions.isDeliveryClaim(claim.selection())
        || !RecordRow.toSortedIds(
                claim.evaluations().stream().map(DeliveryClaim.UsedEvaluation::row).toList())
            .equals(delivery.listEvidenceIds())) {
      scope
          .assignName(
              scope.commit(
                  delivery.createClaim().by(scope.resolveAuthor(Kind.SELECTION, Actors.AGENT))))
          .acceptedId();
      claim = Delivery.findNewestClaim(decisions);
    }
    if (claim == null || !claim.request().equals(delivery.request())) {
      throw new OperationFailedException(
          "the candidate's evaluations cite the requirements of several requests, and a claim is for one");
    }
    return createResult(requireMet(Delivery.assessClaim(decisions, claim, List.of())));
  }

  private RecordRow resolveCandidate(Decisions decisions) throws LedgerException {
    if (candidate != null) {
      return decisions.resolve(candidate, Kind.CANDIDATE);
    }
    // A reaffirmation is no newer a choice than the one that it repeats.
    RecordRow selection =
        decisions.findNewest(
            Kind.SELECTION,
            row ->
                !decisions.isDeliveryClaim(row)
                    && decisions.records().read(row).findReplacedId() == null);
    if (selection != null) {
      selection =
          decisions.history().standing().findReaffirmations(selection).stream()
              .max(Comparator.comparingInt(RecordRow::getIndex))
              .orElse(selection);
    }
    List<RecordRow> winners =
        selection == null ? decisions.listUnretracted(Kind.CANDIDATE) : selection.winners();
    if (winners.size() != 1) {
      throw new OperationFailedException(
          "no single candidate has been chosen. Choose with `deedbook select`, or name one");
    }
    if (selection != null && !selection.isSound()) {
      throw new VerificationFailedException(
          VerificationStatus.UNMET,
          "the newest selection, "
              + decisions.getLabel(selection)
              + ", is unsound. `deedbook lineage` says how to reaffirm it; or name a candidate");
    }
    return winners.getFirst();
  }

  /** A receipt declares each profile that holds for all of it. */
  private void exportEvidence(OperationContext context, OutputFile file) throws IOException {
    try (VerifiedEvidence evidence =
        new Verifier(context.getHome()).open(context.getLedger().openStore())) {
      evidence.requireIntact();
      if (!isReceipt()) {
        file.write(stream -> evidence.writeDeed(stream, false));
        return;
      }
      var profiles =
          new ProfileEvaluator(evidence.getReplayResult(), evidence.getRecords(), List.of());
      List<ProfileDeclaration> met =
          Arrays.stream(Profile.values())
              .filter(profile -> profiles.evaluateProfile(profile.getJsonName()).isMet())
              .map(Profile::toDeclaration)
              .toList();
      if (!met.contains(Profile.DELIVERY.toDeclaration())) {
        context
            .listener()
            .onWarning(
                "The receipt does not declare "
                    + Profile.DELIVERY.getJsonName()
                    + ": a selection for an earlier request does not meet it.");
      }
      History history = evidence.getReplayResult().history();
      file.write(stream ->
          Receipts.write(
              evidence,
              new ReceiptMetadata(history.getSpecVersion(), history.getRules(), met),
              stream));
    }
  }
}
