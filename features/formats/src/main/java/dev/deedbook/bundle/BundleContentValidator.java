package dev.deedbook.bundle;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Validates the vocabularies, references and form of a Deedbook bundle. The first fault is reported
 * only at the end, since a hash mismatch is the more useful error.
 */
final class BundleContentValidator {
  final boolean isPublic;

  private final JsonObject outline;
  private final Set<String> eventIds;
  private final Set<Json> actions = new HashSet<>();

  /** Forward references to events, each with the id of the first referring item. */
  private final Map<@Nullable String, Json> forwardReferences = new LinkedHashMap<>();

  private @Nullable String fault;

  /** The caller adds to {@code eventIds} as it reads events. */
  BundleContentValidator(JsonObject outline, Set<String> eventIds) {
    this.outline = outline;
    this.eventIds = eventIds;
    isPublic = outline.get("publicProjection").equals(Json.TRUE);
  }

  /** Validates the next item. Actions must precede observations and effects. */
  void validateItem(BundleListType listing, Json item) {
    switch (listing) {
      case EVENTS -> {
        expectEnumValue(item, "type", BundleFormat.EventType.values());
        expectEnumValue(item, "source", BundleFormat.Origin.values());
      }
      case ACTIONS -> {
        validateTypeAndReferences(item, BundleFormat.ActionType.values());
        expectEnumValue(item, "status", BundleFormat.Status.values());
        actions.add(item.get("id"));
      }
      case OBSERVATIONS -> validateTypeAndReferences(item, BundleFormat.ObservationType.values());
      case EFFECTS -> validateEffect(item);
    }
    expectAllowed(item);
  }

  private void validateEffect(Json effect) {
    validateTypeAndReferences(effect, BundleFormat.EffectType.values());
    Json evidence = effect.get("evidence");
    expectEnumValue(evidence, "basis", BundleFormat.Basis.values());
    boolean verified =
        BundleFormat.Basis.DIGEST_RECOMPUTED.name().equals(evidence.get("basis").asTextOrNull());
    if (!effect.get("verified").equals(Json.of(verified))) {
      recordFault(
          effect.get("id") + " is marked verified or unverified in contradiction to its evidence");
    }
  }

  private void validateTypeAndReferences(Json item, Enum<?>[] types) {
    expectEnumValue(item, "type", types);
    String event = item.get("event").asTextOrNull();
    if (!eventIds.contains(event)) {
      forwardReferences.putIfAbsent(event, item.get("id"));
    }
    if (!item.get("action").isNull() && !actions.contains(item.get("action"))) {
      recordFault(item.get("id") + " refers to no action");
    }
  }

  private void expectEnumValue(Json item, String member, Enum<?>[] allowedValues) {
    String actual = item.get(member).asTextOrNull();
    for (Enum<?> allowed : allowedValues) {
      if (allowed.name().equals(actual)) {
        return;
      }
    }
    recordFault(
        "the "
            + member
            + " "
            + JsonException.quoteExcerpt(item.get(member).toString())
            + " is not in the vocabulary");
  }

  private void expectAllowed(Json value) {
    if (isPublic
        && value instanceof JsonObject object
        && !PublicBundleFilter.filterAllowed(object).equals(object)) {
      recordFault("the bundle is marked public, but contains more than the allowlist permits");
    }
  }

  private void recordFault(String problem) {
    fault = requireNonNullElse(fault, problem);
  }

  /** Throws {@link InvalidBundleException} for the first fault. Call it after the last item. */
  void finish() {
    forwardReferences.keySet().removeIf(eventIds::contains);
    forwardReferences.values().stream()
        .findFirst()
        .ifPresent(id -> recordFault(id + " refers to no event"));
    for (BundleListType listing : BundleListType.values()) {
      if (!(outline.get(listing.member) instanceof Json.Array)) {
        recordFault("`" + listing.member + "` must be a list");
      }
    }
    if (!(outline.get("limitations") instanceof Json.Array limitations)
        || limitations.asList().isEmpty()) {
      recordFault("the bundle states no limitations");
    }
    String form = isPublic ? BundleFormat.PUBLIC : BundleFormat.RAW;
    if (!form.equals(outline.get("provenance").get("projection").asTextOrNull())) {
      recordFault("provenance.projection must be " + form);
    }
    expectAllowed(outline);
    if (fault != null) {
      throw new InvalidBundleException(fault);
    }
  }
}
