package dev.deedbook.payload;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Hex;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.MemberReader;
import org.jspecify.annotations.Nullable;

/**
 * The Git tree that a candidate proposes.
 *
 * @param manifest the hash of the tree's manifest; present exactly if the binding is by manifest
 */
public record SourceTree(
    Algorithm algorithm,
    String tree,
    @Nullable String commit,
    @Nullable Digest manifest,
    Binding binding) {
  /** The hash function of the Git repository. */
  public enum Algorithm implements JsonEnum.SnakeCase {
    SHA1,
    SHA256;

    public boolean isObjectId(String hex) {
      return hex.length() == (this == SHA1 ? 40 : 64) && Hex.decode(hex) != null;
    }
  }

  /** Whether the tree's id is only reported, or its contents are bound by a manifest. */
  public enum Binding implements JsonEnum.SnakeCase {
    REPORTED,
    MANIFEST
  }

  /** A tree whose id is only reported. The id's length determines the algorithm. */
  public static SourceTree reported(String tree) {
    return new SourceTree(
        Algorithm.SHA256.isObjectId(tree) ? Algorithm.SHA256 : Algorithm.SHA1,
        tree,
        null,
        null,
        Binding.REPORTED);
  }

  public SourceTree withManifest(Digest manifestHash) {
    return new SourceTree(algorithm, tree, commit, manifestHash, Binding.MANIFEST);
  }

  public SourceTree withCommit(@Nullable String commitId) {
    return new SourceTree(algorithm, tree, commitId, manifest, binding);
  }

  /** The Git tree, as evaluations cite it. */
  public Artifact asArtifact() {
    return new Artifact("git-tree-" + algorithm.getJsonName(), tree, null);
  }

  static SourceTree read(MemberReader in) {
    SourceTree git =
        in.getObject(
            "git",
            ids ->
                new SourceTree(
                    ids.getEnum("algo", Algorithm.values()),
                    ids.getText("tree"),
                    ids.getNullableText("commit"),
                    null,
                    Binding.REPORTED));
    return new SourceTree(
        git.algorithm,
        git.tree,
        git.commit,
        in.getNullable("manifest_hash", Digest::fromJson),
        in.getEnum("binding", Binding.values()));
  }

  JsonObject toJson() {
    return Json.newObject()
        .put("binding", binding)
        .put("git", Json.newObject().put("algo", algorithm).put("commit", commit).put("tree", tree))
        .put("manifest_hash", Digest.toJsonOrNull(manifest))
        .build();
  }
}
