package dev.deedbook.bundle;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerificationStatus;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Verifies the order, links and hashes of one bundle in one pass. Throws {@link
 * InvalidBundleException} at the first fault.
 */
final class BundleVerifier {
  private final BundleParser bundle;
  private final JsonObject outline;
  private final Set<String> eventIds = new HashSet<>();
  private final BundleContentValidator contents;
  private Json previousHash = Json.NULL;
  private boolean anyEventRecomputes;
  private @Nullable String firstChangedEventId;

  BundleVerifier(BundleParser bundle) {
    this.bundle = bundle;
    outline = bundle.getOutline();
    contents = new BundleContentValidator(outline, eventIds);
  }

  private static void requireCondition(boolean condition, String problem) {
    if (!condition) {
      throw new InvalidBundleException(problem);
    }
  }

  Verification verify() throws IOException {
    requireCondition(outline.get("events") instanceof Json.Array, "`events` must be a list");
    String version = String.valueOf(outline.get("version").asTextOrNull());
    boolean isDeedbookBundle = version.equals(BundleFormat.VERSION);
    Verification result =
        Verification.createUnsigned(
            (contents.isPublic ? "public " : "")
                + "evidence bundle of "
                + bundle.getEventCount()
                + " events");
    if (!isDeedbookBundle && !version.equals(BundleFormat.VELVT_VERSION)) {
      return result.withFinding(
          VerificationStatus.UNVOUCHED,
          "cannot verify a bundle of the version " + JsonException.quoteExcerpt(version));
    }
    requireCondition(bundle.getEventCount() > 0, "the bundle has no events");
    requireCondition(outline.get("hashes") instanceof JsonObject, "`hashes` must be an object");
    boolean bundleHashMatches =
        BundleFormat.computeBundleHash(outline, this::verifyList)
            .equals(outline.get("hashes").get(BundleFormat.BUNDLE_HASH).asTextOrNull());
    requireCondition(
        outline.get("hashes").get("eventChainHead").equals(previousHash),
        "the hash of the last event does not match hashes.eventChainHead");
    result = result.withChecked("the order of the events, their links and their references");
    if (!isDeedbookBundle && !anyEventRecomputes && !bundleHashMatches) {
      return result.withFinding(
          VerificationStatus.UNVOUCHED,
          "cannot verify: none of its hashes recompute, and Velvt does not publish which bytes it hashes");
    }
    requireCondition(
        firstChangedEventId == null,
        firstChangedEventId + " does not match its stated hash, so it was changed");
    if (isDeedbookBundle) {
      requireCondition(
          bundleHashMatches,
          "the bundle does not match hashes.bundleSha256, so something outside its events was changed");
      contents.finish();
      result = addStatedLimitations(result);
      result =
          result.withChecked(
              "every hash, and the vocabularies"
                  + (contents.isPublic ? "; it holds only what the allowlist permits" : ""));
    } else {
      result =
          bundleHashMatches
              ? result.withChecked("every hash")
              : result.withFinding(
                  VerificationStatus.UNVOUCHED,
                  "cannot verify its bundle hash, though those of its events recompute");
    }
    return result.withUnchecked(
        "who made it, and whether what it states is true or complete: anyone can compute these hashes again");
  }

  /** Propagates the taint or loss that the bundle reports for its source ledger. */
  private Verification addStatedLimitations(Verification verification) {
    List<Json> stated = outline.get("limitations").asList();
    Verification result =
        stated.contains(Json.of(BundleLimitation.RETRACTED.text))
            ? verification.withFinding(
                VerificationStatus.TAINTED,
                "the bundle states that some of its records are retracted or tainted")
            : verification;
    return stated.contains(Json.of(BundleLimitation.LOSS.text))
        ? result.withFinding(
            VerificationStatus.INCOMPLETE,
            "the bundle states that its ledger records a loss of evidence")
        : result;
  }

  private void verifyList(BundleListType list, MessageDigest hash) throws IOException {
    var started = new AtomicBoolean();
    bundle.forEach(
        list,
        item -> {
          if (started.getAndSet(true)) {
            hash.update((byte) ',');
          }
          hash.update(item.canonical());
          if (list == BundleListType.EVENTS) {
            verifyEventLink(item.json(), item.hashRecomputes());
          }
          contents.validateItem(list, item.json());
        });
  }

  private void verifyEventLink(Json event, boolean recomputes) {
    int sequence = eventIds.size() + 1;
    String id = event.get("id").asTextOrNull();
    requireCondition(
        event.get("sequence").equals(Json.of(sequence)),
        sequence,
        "has an unexpected sequence number, so events are missing or out of order");
    requireCondition(
        event.get("previousHash").equals(previousHash) && event.get("hash") instanceof Json.Text,
        sequence,
        "does not follow the event before it");
    requireKnownEvents(event.get("references"), sequence);
    requireCondition(id != null && eventIds.add(id), sequence, "has a missing or duplicate id");
    previousHash = event.get("hash");
    anyEventRecomputes |= recomputes;
    firstChangedEventId = firstChangedEventId == null && !recomputes ? id : firstChangedEventId;
  }

  private static void requireCondition(boolean condition, int event, String problem) {
    if (!condition) {
      throw new InvalidBundleException("event " + event + " " + problem);
    }
  }

  private void requireKnownEvents(Json value, int event) {
    if (value instanceof JsonObject object) {
      for (int i = 0; i < object.size(); i++) {
        requireKnownEvents(object.getValue(i), event);
      }
    } else if (value instanceof Json.Array) {
      value.asList().forEach(item -> requireKnownEvents(item, event));
    } else if (value instanceof Json.Text
        && value.asText().startsWith("event:")
        && !eventIds.contains(value.asText())) {
      throw new InvalidBundleException(
          "event "
              + event
              + " refers to "
              + JsonException.quoteExcerpt(value.asText())
              + ", which is not an earlier event");
    }
  }
}
