package dev.deedbook.bellbook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonObject;
import dev.deedbook.profile.Profile;
import dev.deedbook.query.Query;
import dev.deedbook.query.QueryEngine;
import dev.deedbook.receipt.ValidationReport;
import dev.deedbook.testing.TestResources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class ReceiptVectorsTest {
  @TempDir Path directory;

  private static Json readVectors(String file) {
    return Json.parse(TestResources.readSharedBytes("vectors/bellbook/" + file));
  }

  private BellbookHistory open(byte[] receipt) throws IOException {
    return Receipts.open(
        Files.write(directory.resolve("receipt.json"), receipt), ReceiptLimits.DEFAULT, _ -> {});
  }

  private interface Check {
    void run(Json test) throws IOException;
  }

  private static Stream<DynamicTest> createCases(Stream<String> files, Check check) {
    return files.flatMap(file ->
        readVectors(file).get("cases").asList().stream()
            .map(test -> dynamicTest(file + " " + test.get("name"), () -> check.run(test))));
  }

  @TestFactory
  Stream<DynamicTest> validatesReceiptVectors() {
    return createCases(
        Stream.of("v0.3/receipt-cases.json", "v0.4/receipt-cases.json"),
        test -> {
          Json report =
              open(test.get("receipt").toString().getBytes(UTF_8)).createReport(List.of()).toJson();
          JsonObject expected = test.get("expect").asObject();
          for (int i = 0; i < expected.size(); i++) {
            String name = expected.getName(i);
            if (name.equals("profiles")) {
              assertProfiles(report, expected);
            } else {
              assertThat(report.get(name.endsWith("ed") ? name + "_records" : name))
                  .as(name)
                  .isEqualTo(expected.getValue(i));
            }
          }
        });
  }

  @TestFactory
  Stream<DynamicTest> rejectsMalformedReceipts() {
    return createCases(
        Stream.of("v0.3/malformed-cases.json", "v0.4/malformed-cases.json"),
        test -> {
          Json given = test.get("limits");
          Function<String, Integer> limit =
              name ->
                  (int)
                      Math.min(
                          Integer.MAX_VALUE,
                          given.isNull() || given.get(name).asUnsigned() < 0
                              ? Integer.MAX_VALUE
                              : given.get(name).asUnsigned());
          var limits =
              new ReceiptLimits(
                  limit.apply("max_bytes"),
                  limit.apply("max_records"),
                  limit.apply("max_payload_bytes"),
                  limit.apply("max_refs_per_record"));
          ValidationReport report =
              Receipts.open(
                      Files.writeString(
                          directory.resolve("receipt.json"), test.get("input").asText()),
                      limits,
                      count -> {})
                  .createReport(List.of());
          assertThat(report.toJson().get("status")).isEqualTo(test.get("expect").get("status"));
          assertThat(report.toJson().get("reason")).isEqualTo(test.get("expect").get("reason"));
          assertThat(report.problem()).isNotBlank();
        });
  }

  @TestFactory
  Stream<DynamicTest> answersQueryVectors() {
    return createCases(
        Stream.of("v0.3/query-cases.json", "v0.4/query-cases.json"),
        test -> {
          BellbookHistory history = open(test.get("receipt").toString().getBytes(UTF_8));
          var queries = new QueryEngine(history.getReplayResult().history(), history.getRecords());
          for (Json query : test.get("queries").asList()) {
            String argument =
                requireNonNullElse(
                    query.get("args").get("id").asTextOrNull(),
                    String.valueOf(query.get("args").get("objective").asTextOrNull()));
            assertThat(
                    queries.run(
                        JsonEnum.parse(Query.values(), query.get("query").asText()), argument))
                .isEqualTo(query.get("expect"));
          }
        });
  }

  @TestFactory
  Stream<DynamicTest> evaluatesProfileVectors() {
    return Stream.of(Profile.values())
        .flatMap(profile ->
            createCases(
                Stream.of("profiles/" + profile.getJsonName() + "/cases.json"),
                test -> {
                  Json report =
                      open(test.get("receipt").toString().getBytes(UTF_8))
                          .createReport(List.of(profile.getJsonName()))
                          .toJson();
                  assertProfiles(report, test.get("expect"));
                }));
  }

  private static void assertProfiles(Json report, Json expected) {
    assertThat(report.get("profiles").asList()).hasSameSizeAs(expected.get("profiles").asList());
    assertContainsSubset(
        report,
        Json.newObject()
            .putIfPresent("status", expected.get("status").asTextOrNull())
            .put("profiles", expected.get("profiles"))
            .build());
  }

  /** Compares only the members that {@code expected} specifies. */
  private static void assertContainsSubset(Json actual, Json expected) {
    if (expected instanceof JsonObject object) {
      IntStream.range(0, object.size())
          .forEach(i -> assertContainsSubset(actual.get(object.getName(i)), object.getValue(i)));
    } else if (expected instanceof Json.Array) {
      assertThat(actual.asList()).hasSameSizeAs(expected.asList());
      IntStream.range(0, expected.asList().size())
          .forEach(i -> assertContainsSubset(actual.asList().get(i), expected.asList().get(i)));
    } else {
      assertThat(actual).isEqualTo(expected);
    }
  }

  @TestFactory
  Stream<DynamicTest> reportIsIndependentOfFormatting() {
    JsonObject expected = readVectors("histories/expected.json").asObject();
    List<String> profiles = Stream.of(Profile.values()).map(Profile::getJsonName).toList();
    return IntStream.range(0, expected.size())
        .mapToObj(i ->
            dynamicTest(
                expected.getName(i),
                () -> {
                  Json receipt = readVectors("histories/" + expected.getName(i) + ".gz");
                  for (byte[] text :
                      List.of(
                          receipt.toCanonicalBytes(),
                          ("\ufeff"
                                  + reverseMembers(receipt)
                                      .toIndentedString()
                                      .replace("\n", "\r\n"))
                              .getBytes(UTF_8))) {
                    assertThat(open(text).createReport(profiles).toJson())
                        .isEqualTo(expected.getValue(i).get("report"));
                  }
                }));
  }

  private static Json reverseMembers(Json value) {
    if (!(value instanceof JsonObject object)) {
      return value instanceof Json.Array
          ? Json.arrayOf(value.asList(), ReceiptVectorsTest::reverseMembers)
          : value;
    }
    JsonObject.Builder members = Json.newObject();
    for (int i = object.size() - 1; i >= 0; i--) {
      members.put(object.getName(i), reverseMembers(object.getValue(i)));
    }
    return members.build();
  }

  @Test
  void rulesThatCannotBeGuessedFromTheEndGiveTheSameReport() throws IOException {
    Json receipt = readVectors("example-receipt.json");
    JsonObject plain = open(receipt.toCanonicalBytes()).createReport(List.of()).toJson();
    assertThat(plain.get("problem")).isEqualTo(Json.NULL);
    assertThat(
            open((new String(receipt.toCanonicalBytes(), UTF_8) + " ".repeat(1 << 20))
                    .getBytes(UTF_8))
                .createReport(List.of())
                .toJson())
        .isEqualTo(plain);
  }

  @Test
  void reportsAnOldVersionAsUnsupported() throws IOException {
    assertThat(
            open(TestResources.readSharedBytes("vectors/bellbook/example-receipt-v0.2.json"))
                .createReport(List.of())
                .problem())
        .startsWith("unsupported spec version \"0.2\"");
  }

  @Test
  void aHugeVersionGetsAShortMessage() throws IOException {
    assertThat(
            open(("{\"spec_version\":\"" + "x".repeat(60 << 20) + "\"}").getBytes(UTF_8))
                .createReport(List.of())
                .toJson()
                .toString())
        .contains("spec_version is longer than")
        .hasSizeLessThan(1000);
  }
}
