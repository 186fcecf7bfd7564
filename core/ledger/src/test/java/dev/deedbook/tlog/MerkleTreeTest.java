package dev.deedbook.tlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.table.TableSet;
import dev.deedbook.testing.TestResources;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class MerkleTreeTest {
  // An independent reference implementation of RFC 6962, section 2.1.
  private static Digest computeRoot(List<Digest> leaves) {
    if (leaves.size() <= 1) {
      return leaves.isEmpty() ? Digest.sha256("") : leaves.getFirst();
    }
    int k = computeSplitIndex(leaves);
    return Digest.sha256(
        HexFormat.of()
            .parseHex(
                "01"
                    + computeRoot(leaves.subList(0, k))
                    + computeRoot(leaves.subList(k, leaves.size()))));
  }

  private static int computeSplitIndex(List<Digest> leaves) {
    int k = 1;
    while (2 * k < leaves.size()) {
      k *= 2;
    }
    return k;
  }

  private static List<Digest> computeAuditPath(int m, List<Digest> leaves) {
    if (leaves.size() == 1) {
      return List.of();
    }
    List<Digest> left = leaves.subList(0, computeSplitIndex(leaves));
    List<Digest> right = leaves.subList(left.size(), leaves.size());
    return m < left.size()
        ? appendSiblingHash(computeAuditPath(m, left), right)
        : appendSiblingHash(computeAuditPath(m - left.size(), right), left);
  }

  private static List<Digest> computeSubproof(int m, List<Digest> leaves, boolean complete) {
    if (m == leaves.size()) {
      return complete ? List.of() : List.of(computeRoot(leaves));
    }
    List<Digest> left = leaves.subList(0, computeSplitIndex(leaves));
    List<Digest> right = leaves.subList(left.size(), leaves.size());
    return m <= left.size()
        ? appendSiblingHash(computeSubproof(m, left, complete), right)
        : appendSiblingHash(computeSubproof(m - left.size(), right, false), left);
  }

  private static List<Digest> appendSiblingHash(List<Digest> proof, List<Digest> sibling) {
    return Stream.concat(proof.stream(), Stream.of(computeRoot(sibling))).toList();
  }

  @Test
  void matchesTheReferenceImplementationAtEverySizeUpTo70() {
    List<Digest> leaves = IntStream.range(0, 70).mapToObj(i -> Digest.sha256("leaf " + i)).toList();
    MerkleTree fullTree = MerkleTree.createFull(new TableSet().openArray("tree"));
    leaves.forEach(fullTree::add);
    MerkleTree frontierTree = MerkleTree.createFrontier(new TableSet().openArray("tree"));
    assertThat(frontierTree.computeRoot()).isEqualTo(computeRoot(List.of()));
    for (int size = 1; size <= leaves.size(); size++) {
      List<Digest> prefix = leaves.subList(0, size);
      frontierTree.add(prefix.getLast());
      assertThat(frontierTree.computeRoot())
          .isEqualTo(computeRoot(prefix))
          .isEqualTo(fullTree.computeRoot(size));
      for (int m = 0; m < size; m++) {
        assertThat(fullTree.proveInclusion(m, size)).isEqualTo(computeAuditPath(m, prefix));
        assertThat(fullTree.proveConsistency(m + 1, size))
            .isEqualTo(computeSubproof(m + 1, prefix, true));
        assertThat(
                MerkleProofs.verifyInclusion(
                    leaves.get(m),
                    m,
                    size,
                    fullTree.proveInclusion(m, size),
                    frontierTree.computeRoot()))
            .isTrue();
        assertThat(
                MerkleProofs.verifyConsistency(
                    m + 1,
                    fullTree.computeRoot(m + 1),
                    size,
                    frontierTree.computeRoot(),
                    fullTree.proveConsistency(m + 1, size)))
            .isTrue();
      }
    }
  }

  @TestFactory
  Stream<DynamicTest> checksThePublishedInclusionProofs() {
    return createTestCases(
        "inclusion",
        test ->
            MerkleProofs.verifyInclusion(
                decodeHash(test.get("leafHash")),
                test.get("leafIdx").asUnsigned(),
                test.get("treeSize").asUnsigned(),
                decodeProof(test),
                decodeHash(test.get("root"))));
  }

  @TestFactory
  Stream<DynamicTest> checksThePublishedConsistencyProofs() {
    // Some cases with equal sizes use short strings as roots, which are only compared for equality.
    return createTestCases(
        "consistency",
        test -> {
          Function<Json, Digest> root =
              test.get("size1").equals(test.get("size2"))
                  ? Digest::sha256
                  : MerkleTreeTest::decodeHash;
          return MerkleProofs.verifyConsistency(
              test.get("size1").asUnsigned(),
              root.apply(test.get("root1")),
              test.get("size2").asUnsigned(),
              root.apply(test.get("root2")),
              decodeProof(test));
        });
  }

  private static Stream<DynamicTest> createTestCases(String file, Predicate<Json> check) {
    return Json.parse(TestResources.readSharedBytes("vectors/rfc6962/" + file + ".json"))
        .asList()
        .stream()
        .map(test ->
            dynamicTest(
                test.get("desc").asText(),
                () -> {
                  boolean isValid;
                  try {
                    isValid = check.test(test);
                  } catch (JsonException e) {
                    isValid = false;
                  }
                  assertThat(isValid)
                      .as(test.toString())
                      .isEqualTo(!test.get("wantErr").asBoolean());
                }));
  }

  private static Digest decodeHash(Json base64) {
    return Digest.fromBytes(Base64.getDecoder().decode(base64.asText()));
  }

  private static List<Digest> decodeProof(Json test) {
    return test.get("proof").isNull()
        ? List.of()
        : test.get("proof").asList(MerkleTreeTest::decodeHash);
  }
}
