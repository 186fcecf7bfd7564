package dev.deedbook.bundle;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Filters a bundle to allowlisted members whose values are from a closed set or are counts that
 * Deedbook computed. No recorded text passes the filter.
 */
final class PublicBundleFilter {
  private static final Set<String> CONTAINERS =
      Set.of(
          "manifest",
          "testedRepresentation",
          "events",
          "references",
          "payload",
          "observations",
          "actions",
          "effects",
          "evidence",
          "provenance",
          "hashes");
  private static final Set<String> FLAGS =
      Set.of("publicProjection", "approved", "verified", "underPolicy");
  private static final Set<String> COUNTS =
      Set.of("sequence", "taskCount", "attempt", "entry", "lastEntry");
  private static final String HASH = "[0-9a-f]{64}";
  private static final String LINK = "(event|action|observation|effect|hop):[0-9]+";
  private static final String WITHHELD = "withheld";

  private static final Map<String, Pattern> STRING_PATTERNS =
      Map.ofEntries(
          createPatternEntry(
              "version",
              Pattern.quote(BundleFormat.VERSION)
                  + "|"
                  + Pattern.quote(BundleFormat.MANIFEST_VERSION)),
          createPatternEntry("runId", "local:[0-9a-f-]{36}"),
          createPatternEntry("name", WITHHELD),
          createPatternEntry("id", LINK),
          createPatternEntry("event", LINK),
          createPatternEntry("action", LINK),
          createPatternEntry("hop", LINK),
          createPatternEntry("parentHop", LINK),
          createPatternEntry(
              "type",
              joinEnumNames(
                  BundleFormat.EventType.values(),
                  BundleFormat.ActionType.values(),
                  BundleFormat.ObservationType.values(),
                  BundleFormat.EffectType.values())),
          createPatternEntry("source", joinEnumNames(BundleFormat.Origin.values())),
          createPatternEntry("status", joinEnumNames(BundleFormat.Status.values())),
          createPatternEntry("basis", joinEnumNames(BundleFormat.Basis.values())),
          createPatternEntry("approval", joinEnumNames(BundleFormat.ApprovalMethod.values())),
          createPatternEntry("timestamp", "[0-9TZ:.-]{24}"),
          createPatternEntry("projection", BundleFormat.PUBLIC),
          createPatternEntry(
              "limitations",
              Arrays.stream(BundleLimitation.values())
                  .map(limitation -> Pattern.quote(limitation.text))
                  .collect(Collectors.joining("|"))),
          createPatternEntry("algorithm", "sha256"),
          createPatternEntry("lastEntryHash", HASH),
          createPatternEntry("previousHash", HASH),
          createPatternEntry("hash", HASH),
          createPatternEntry("eventChainHead", HASH),
          createPatternEntry(BundleFormat.BUNDLE_HASH, HASH));

  private PublicBundleFilter() {}

  private static Map.Entry<String, Pattern> createPatternEntry(String member, String regex) {
    return Map.entry(member, Pattern.compile(regex));
  }

  private static String joinEnumNames(Enum<?>[]... vocabularies) {
    return Arrays.stream(vocabularies)
        .flatMap(Arrays::stream)
        .map(Enum::name)
        .collect(Collectors.joining("|"));
  }

  /** Converts a raw {@code outline} to its public form. */
  static JsonObject filterOutline(JsonObject outline) {
    var limitations = new ArrayList<>(outline.get("limitations").asList());
    limitations.add(Json.of(BundleLimitation.PROJECTED.text));
    return filterAllowed(
        outline.toBuilder()
            .put("publicProjection", true)
            .put("testedRepresentation", Json.newObject().put("name", WITHHELD))
            .put(
                "provenance",
                outline.get("provenance").asObject().toBuilder()
                    .put("projection", BundleFormat.PUBLIC))
            .put("limitations", Json.arrayOf(limitations, sentence -> sentence))
            .build());
  }

  /** Returns {@code object} without the members that are not allowlisted. */
  static JsonObject filterAllowed(JsonObject object) {
    JsonObject.Builder kept = Json.newObject();
    for (int i = 0; i < object.size(); i++) {
      kept.putIfPresent(object.getName(i), filterAllowed(object.getName(i), object.getValue(i)));
    }
    return kept.build();
  }

  private static @Nullable Json filterAllowed(String name, Json value) {
    if (value instanceof Json.Array && (CONTAINERS.contains(name) || name.equals("limitations"))) {
      return Json.arrayOf(
          value.asList().stream()
              .map(item -> filterAllowed(name, item))
              .filter(Objects::nonNull)
              .toList(),
          item -> item);
    }
    if (value instanceof JsonObject object) {
      return CONTAINERS.contains(name) ? filterAllowed(object) : null;
    }
    Pattern text = STRING_PATTERNS.get(name);
    boolean isAllowed =
        (text != null
                && (value.isNull()
                    || (value instanceof Json.Text && text.matcher(value.asText()).matches())))
            || (COUNTS.contains(name) && value instanceof Json.Integral)
            || (FLAGS.contains(name) && (value.equals(Json.TRUE) || value.equals(Json.FALSE)));
    return isAllowed ? value : null;
  }
}
