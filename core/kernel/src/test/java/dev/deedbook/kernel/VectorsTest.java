package dev.deedbook.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.json.Hex;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonReader;
import dev.deedbook.profile.Profile;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.SpecVersion;
import dev.deedbook.record.Verdict;
import dev.deedbook.record.WireFormat;
import dev.deedbook.testing.TestResources;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The published vectors that need no receipt. */
class VectorsTest {
  private static Json readVectors(String file) {
    return Json.parse(TestResources.readSharedBytes("vectors/bellbook/" + file));
  }

  private static KernelRecord parseRecord(Json json) {
    return WireFormat.READER.read(new JsonReader(json.toString().getBytes(UTF_8)));
  }

  @TestFactory
  Stream<DynamicTest> validatesEachRecordCase() {
    return Stream.of(SpecVersion.values())
        .flatMap(spec ->
            readVectors("v" + spec.getJsonName() + "/record-cases.json")
                .get("cases")
                .asList()
                .stream()
                .map(testCase ->
                    dynamicTest(
                        spec.getJsonName() + " " + testCase.get("name").asText(),
                        () -> {
                          var history = new History(Rules.fromJson(testCase.get("rules")), spec);
                          List<KernelRecord> prior =
                              testCase.get("prior").asList(VectorsTest::parseRecord);
                          for (int i = 0; i < prior.size(); i += 2) {
                            history.appendRecord(
                                PrevalidatedRecord.of(prior.get(i)),
                                Verdict.decode(prior.get(i + 1).data()),
                                prior.get(i + 1).id());
                          }
                          KernelRecord candidate = parseRecord(testCase.get("candidate"));
                          Rejection rejection =
                              history.validateRecord(PrevalidatedRecord.of(candidate));
                          assertThat(rejection == null ? null : rejection.reason().getJsonName())
                              .isEqualTo(testCase.get("expect").get("reason").asTextOrNull());
                          if (rejection != null) {
                            assertThat(rejection.explanation())
                                .matches(candidate.toShortString() + ", [a-z_.]+: .{10,}");
                          }
                        })));
  }

  @ParameterizedTest
  @EnumSource(SpecVersion.class)
  void matchesPublishedIdsAndSignature(SpecVersion spec) {
    Json file = readVectors("v" + spec.getJsonName() + "/test-vectors.json");
    assertThat(file.get("vectors").asList()).isNotEmpty();
    for (Json vector : file.get("vectors").asList()) {
      KernelRecord record = parseWithZeroId(vector.get("canonical_hash_form"));
      assertThat(new String(WireFormat.encodeForId(record), UTF_8))
          .isEqualTo(vector.get("canonical_hash_form").asText());
      assertThat(record.computeId().hex()).isEqualTo(vector.get("id").asText());
    }
    Json signed = file.get("signed_vector");
    KernelRecord record = parseWithZeroId(signed.get("canonical_id_form"));
    assertThat(new String(WireFormat.encodeForSigning(record), UTF_8))
        .isEqualTo(signed.get("signing_form").asText());
    assertThat(record.findVerifiedSigner().hex()).isEqualTo(signed.get("public_key_hex").asText());
    assertThat(
            record
                .signedWith(
                    SigningKey.fromSeed(Hex.decode(signed.get("secret_key_seed_hex").asText())))
                .id()
                .hex())
        .isEqualTo(signed.get("id").asText());
  }

  private static KernelRecord parseWithZeroId(Json form) {
    return parseRecord(
        Json.parse(form.asText()).asObject().toBuilder().put("id", Digest.ZERO.toJson()).build());
  }

  @ParameterizedTest
  @EnumSource(Profile.class)
  void matchesPublishedProfileHashes(Profile profile) {
    assertThat(profile.toDeclaration().hash())
        .isEqualTo(
            Digest.sha256(readVectors("profiles/" + profile.getJsonName() + "/profile.json")));
  }
}
