package dev.deedbook.profile;

import dev.deedbook.kernel.RecordSource;
import dev.deedbook.kernel.ReplayVerifier;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Evaluates profiles over one replayed history. */
public record ProfileEvaluator(
    ReplayVerifier.Result replayed, RecordSource records, List<ProfileDeclaration> declared) {
  /** Evaluates the declared profiles, and then the other profiles in {@code required}. */
  public List<ProfileResult> evaluateProfiles(List<String> required) {
    var ids = new LinkedHashSet<String>();
    declared.forEach(declaration -> ids.add(declaration.id()));
    ids.addAll(required);
    return ids.stream().map(this::evaluateProfile).toList();
  }

  public ProfileResult evaluateProfile(String id) {
    Profile profile = Profile.findById(id);
    List<ClauseResult> clauses =
        profile == null
            ? List.of()
            : switch (profile) {
              case CORE -> CoreProfile.evaluateClauses(replayed);
              case SIGNED ->
                  replayed.fault() != null
                      ? createFailedClauses("S", 4)
                      : SignedProfile.evaluateClauses(
                          replayed.history(), records, createCoreClause("S0"));
              case DELIVERY ->
                  replayed.fault() != null
                      ? createFailedClauses("D", 8)
                      : createDeliveryProfile()
                          .evaluateClauses(DeliveryClaim.findAll(replayed.history(), records));
            };
    return new ProfileResult(
        id,
        profile,
        clauses,
        declared.stream()
            .filter(declaration -> declaration.id().equals(id))
            .findFirst()
            .orElse(null));
  }

  /**
   * Returns a function that evaluates {@code delivery-receipt-v1} for one claim, independently of
   * other claims. The history is scanned once, by this call.
   */
  public Function<DeliveryClaim, List<ClauseResult>> createDeliveryEvaluator() {
    DeliveryProfile profile = createDeliveryProfile();
    return claim ->
        profile.evaluateClauses(new DeliveryClaim.SearchResult(List.of(claim), List.of()));
  }

  private DeliveryProfile createDeliveryProfile() {
    return new DeliveryProfile(replayed.history(), records, createCoreClause("D6"));
  }

  private ClauseResult createCoreClause(String clauseId) {
    ProfileResult core = evaluateProfile(Profile.CORE.getJsonName());
    return new ClauseResult(
        clauseId,
        core.isMet(),
        core.id()
            + ": "
            + core.getConformance().getJsonName()
            + " ("
            + core.describeDeclaration("not declared; evaluated as the fallback")
            + ")");
  }

  private static List<ClauseResult> createFailedClauses(String idPrefix, int count) {
    return IntStream.range(0, count)
        .mapToObj(number -> new ClauseResult(idPrefix + number, false, "receipt is Invalid"))
        .toList();
  }
}
