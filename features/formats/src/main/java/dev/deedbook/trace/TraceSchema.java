package dev.deedbook.trace;

import static java.util.Objects.requireNonNull;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Validates a record against version 0.2 of the TRACE schema. A name that ends in "?" is optional.
 */
final class TraceSchema {
  static final String PROFILE = "tag:agentrust-io.com,2026:trace-v0.2";
  static final String SOFTWARE_ONLY = "software-only";
  private static final long SAFE_INTEGER_MAX = (1L << 53) - 1;
  static final long EPOCH_SECONDS_MIN = 1_700_000_000;

  /** Throws {@link InvalidTraceRecordException} with the path of the first invalid value. */
  private interface Validator {
    void validate(Json value, String path);
  }

  private static final Validator TEXT = createPatternValidator("(?s).*", "text");
  private static final Validator NON_EMPTY_TEXT =
      createPatternValidator("(?s).+", "text that is not empty");
  private static final Validator DIGEST =
      createPatternValidator(
          "sha(256:[0-9a-f]{64}|384:[0-9a-f]{96})", "sha256: or sha384: and a lower-case digest");
  private static final Validator ABSOLUTE_URI =
      createPatternValidator("[A-Za-z][A-Za-z0-9+.-]*:[!-~]*", "an absolute URI");
  private static final Validator DEPTH = oneOf("surface", "builder", "transitive");
  private static final String CLOCK_TIME = "T(?=[0-9])([0-9]+H)?([0-9]+M)?([0-9]+S)?";
  private static final Validator PERIOD =
      createPatternValidator(
          "P(?=.)([0-9]+W|([0-9]+Y)?([0-9]+M)?([0-9]+D)?(" + CLOCK_TIME + ")?)",
          "an ISO 8601 duration");

  private static final Validator RECORD =
      createObjectValidator(
          Map.entry("eat_profile", oneOf(PROFILE)),
          Map.entry("iat", integerInRange(EPOCH_SECONDS_MIN, SAFE_INTEGER_MAX)),
          Map.entry(
              "subject",
              createPatternValidator("spiffe://[^/]+/.+|did:[a-z0-9]+:.+", "a SPIFFE id or a DID")),
          Map.entry(
              "model",
              createObjectValidator(
                  Map.of(
                      "provider",
                      TEXT,
                      "model_id",
                      TEXT,
                      "version?",
                      TEXT,
                      "weights_digest?",
                      DIGEST,
                      "aibom_uri?",
                      ABSOLUTE_URI))),
          Map.entry(
              "runtime",
              createObjectValidator(
                  Map.of(
                      "platform",
                      oneOf(
                          SOFTWARE_ONLY,
                          "intel-tdx",
                          "amd-sev-snp",
                          "azure-cvm-sev-snp",
                          "nvidia-h100",
                          "nvidia-blackwell",
                          "aws-nitro",
                          "arm-cca",
                          "google-confidential-space",
                          "tpm2"),
                      "measurement",
                      DIGEST,
                      "rim_uri?",
                      ABSOLUTE_URI,
                      "nonce?",
                      TEXT,
                      "firmware_version?",
                      TEXT))),
          Map.entry(
              "policy",
              createObjectValidator(
                  Map.of(
                      "bundle_hash",
                      DIGEST,
                      "enforcement_mode",
                      oneOf("enforce", "advisory", "silent", "declared"),
                      "version?",
                      TEXT,
                      "policy_uri?",
                      ABSOLUTE_URI))),
          Map.entry("data_class", TEXT),
          Map.entry(
              "tool_transcript?",
              createObjectValidator(
                  Map.of(
                      "hash",
                      DIGEST,
                      "call_count?",
                      integerInRange(0, SAFE_INTEGER_MAX),
                      "transcript_uri?",
                      ABSOLUTE_URI))),
          Map.entry(
              "delegation?",
              createObjectValidator(
                  Map.of("parent_record_hash", DIGEST, "credential_id", NON_EMPTY_TEXT))),
          Map.entry(
              "origin?",
              createObjectValidator(
                  Map.of(
                      "kind",
                      oneOf("self", "third-party-control-plane", "log-import"),
                      "producer",
                      NON_EMPTY_TEXT,
                      "source_event_id?",
                      NON_EMPTY_TEXT,
                      "ingested_at?",
                      integerInRange(EPOCH_SECONDS_MIN, SAFE_INTEGER_MAX)))),
          Map.entry(
              "references?",
              listOf(
                  createObjectValidator(
                      Map.of(
                          "rel",
                          NON_EMPTY_TEXT,
                          "id",
                          NON_EMPTY_TEXT,
                          "resolver",
                          NON_EMPTY_TEXT,
                          "retention?",
                          PERIOD,
                          "digest?",
                          DIGEST)))),
          Map.entry(
              "reproducibility?",
              createObjectValidator(
                  Map.of(
                      "function",
                      NON_EMPTY_TEXT,
                      "code_identity",
                      DIGEST,
                      "code_resolver?",
                      NON_EMPTY_TEXT,
                      "transcript_digest",
                      DIGEST,
                      "input_closure",
                      listOf(
                          createObjectValidator(
                              Map.of(
                                  "id",
                                  NON_EMPTY_TEXT,
                                  "digest",
                                  DIGEST,
                                  "resolver",
                                  NON_EMPTY_TEXT)))))),
          Map.entry(
              "build_provenance",
              createObjectValidator(
                  Map.of(
                      "slsa_level",
                      integerInRange(0, 3),
                      "digest",
                      DIGEST,
                      "builder?",
                      TEXT,
                      "provenance_uri?",
                      ABSOLUTE_URI,
                      "provenance_depth?",
                      DEPTH))),
          Map.entry(
              "appraisal",
              createObjectValidator(
                  Map.of(
                      "status",
                      oneOf("affirming", "warning", "contraindicated", "none"),
                      "verifier",
                      ABSOLUTE_URI,
                      "policy_ref?",
                      ABSOLUTE_URI,
                      "timestamp?",
                      integerInRange(-SAFE_INTEGER_MAX, SAFE_INTEGER_MAX),
                      "provenance_depth_verified?",
                      DEPTH,
                      "method?",
                      oneOf("re-execution"),
                      "re_execution?",
                      createObjectValidator(
                          Map.of(
                              "outcome",
                              oneOf("reproduced", "diverged", "not-attempted"),
                              "observed_digest?",
                              DIGEST,
                              "reason?",
                              NON_EMPTY_TEXT,
                              "verifier_code_identity?",
                              DIGEST))))),
          Map.entry("transparency?", ABSOLUTE_URI),
          Map.entry("cnf", createObjectValidator(Map.of("jwk", TraceSchema::checkKey))),
          Map.entry(
              "signature?", createPatternValidator("[A-Za-z0-9_-]+", "base64url without padding")));

  private TraceSchema() {}

  static void validateRecord(Json record) {
    RECORD.validate(record, "");
    Json appraisal = record.get("appraisal");
    Json result = appraisal.get("re_execution");
    requireCondition(
        appraisal.get("method").isNull() == result.isNull(),
        "appraisal",
        "needs both `method` and `re_execution`, or neither");
    requireCondition(
        !result.get("outcome").equals(Json.of("diverged"))
            || !result.get("observed_digest").isNull(),
        "appraisal.re_execution",
        "needs `observed_digest`");
    requireCondition(
        !result.get("outcome").equals(Json.of("not-attempted")) || !result.get("reason").isNull(),
        "appraisal.re_execution",
        "needs `reason`");
    requireCondition(
        record.get("origin").isNull()
            || record.get("origin").get("kind").equals(Json.of("self"))
            || record.get("runtime").get("platform").equals(Json.of(SOFTWARE_ONLY)),
        "runtime.platform",
        "must be software-only in a record that is not first-hand");
  }

  private static void checkKey(Json key, String path) {
    requireCondition(key instanceof JsonObject, path, "must be an object");
    TEXT.validate(key.get("kty"), path + ".kty");
    List<String> requiredMembers =
        switch (key.get("kty").asText()) {
          case "OKP" -> List.of("crv", "x");
          case "EC" -> List.of("crv", "x", "y");
          case "RSA" -> List.of("n", "e");
          default -> List.of();
        };
    for (String name : List.of("crv", "x", "y", "n", "e", "kid")) {
      if (requiredMembers.contains(name) || key.asObject().findMember(name) != null) {
        TEXT.validate(key.get(name), path + "." + name);
      }
    }
    for (String name : List.of("d", "p", "q", "dp", "dq", "qi", "k")) {
      requireCondition(
          key.asObject().findMember(name) == null, path + "." + name, "belongs to a private key");
    }
    checkNumbers(key, path);
  }

  private static void checkNumbers(Json value, String path) {
    if (value instanceof JsonObject object) {
      IntStream.range(0, object.size()).forEach(i -> checkNumbers(object.getValue(i), path));
    } else if (value instanceof Json.Array) {
      value.asList().forEach(item -> checkNumbers(item, path));
    } else if (value instanceof Json.Integral || value instanceof Json.Decimal) {
      integerInRange(-SAFE_INTEGER_MAX, SAFE_INTEGER_MAX).validate(value, "a number in " + path);
    }
  }

  private static void requireCondition(boolean condition, String path, String problem) {
    if (!condition) {
      throw new InvalidTraceRecordException((path.isEmpty() ? "the record" : path) + " " + problem);
    }
  }

  private static Validator createPatternValidator(String regex, String expected) {
    Pattern pattern = Pattern.compile(regex);
    return (value, path) ->
        requireCondition(
            value instanceof Json.Text && pattern.matcher(value.asText()).matches(),
            path,
            "must be " + expected);
  }

  private static Validator oneOf(String... values) {
    return createPatternValidator(
        Arrays.stream(values).map(Pattern::quote).collect(Collectors.joining("|")),
        String.join(" or ", values));
  }

  private static Validator integerInRange(long min, long max) {
    return (value, path) ->
        requireCondition(
            value instanceof Json.Integral && value.asLong() >= min && value.asLong() <= max,
            path,
            "must be an integer from " + min + " to " + max);
  }

  private static Validator listOf(Validator item) {
    return (value, path) -> {
      requireCondition(value instanceof Json.Array, path, "must be a list");
      List<Json> items = value.asList();
      IntStream.range(0, items.size())
          .forEach(i -> item.validate(items.get(i), path + "[" + i + "]"));
    };
  }

  @SafeVarargs
  private static Validator createObjectValidator(Map.Entry<String, Validator>... members) {
    var all = new HashMap<String, Validator>();
    for (Map.Entry<String, Validator> member : members) {
      all.put(member.getKey(), member.getValue());
    }
    return createObjectValidator(all);
  }

  private static Validator createObjectValidator(Map<String, Validator> members) {
    List<String> required =
        members.keySet().stream().filter(name -> !name.endsWith("?")).sorted().toList();
    return (value, path) -> {
      requireCondition(value instanceof JsonObject, path, "must be an object");
      JsonObject object = value.asObject();
      for (int i = 0; i < object.size(); i++) {
        String name = object.getName(i);
        Validator shape = members.get(required.contains(name) ? name : name + "?");
        requireCondition(
            shape != null, path, "has the unknown member " + JsonException.quoteExcerpt(name));
        requireNonNull(shape)
            .validate(object.getValue(i), path.isEmpty() ? name : path + "." + name);
      }
      required.forEach(
          name -> requireCondition(object.findMember(name) != null, path, "lacks `" + name + "`"));
    };
  }
}
