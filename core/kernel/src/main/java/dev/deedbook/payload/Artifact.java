package dev.deedbook.payload;

import dev.deedbook.json.CodePointOrder;
import dev.deedbook.json.Hex;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.MemberReader;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A built or evaluated object, identified by its digest in lower-case hex. */
public record Artifact(String scheme, String digest, @Nullable String name)
    implements Comparable<Artifact> {
  private static final int DIGEST_BYTES_MIN = 20;
  private static final int DIGEST_BYTES_MAX = 64;
  private static final Pattern SCHEME = Pattern.compile("[a-z0-9][a-z0-9.-]*");

  static Artifact read(MemberReader in) {
    return new Artifact(in.getText("scheme"), in.getText("digest"), in.getNullableText("name"));
  }

  static @Nullable Json toJsonOrAbsent(@Nullable List<Artifact> artifacts) {
    return artifacts == null ? null : Json.arrayOf(artifacts, Artifact::toJson);
  }

  /** Whether the scheme is a valid name, and the digest has a length that the scheme allows. */
  public boolean isWellFormed() {
    byte[] bytes = Hex.decode(digest);
    if (bytes == null || !SCHEME.matcher(scheme).matches()) {
      return false;
    }
    return switch (scheme) {
      case "git-tree-sha1" -> bytes.length == 20;
      case "git-tree-sha256",
          "manifest-v1",
          "git-archive-tar-v1",
          "oci-image-manifest",
          "sha256-bytes" ->
          bytes.length == 32;
      default -> bytes.length >= DIGEST_BYTES_MIN && bytes.length <= DIGEST_BYTES_MAX;
    };
  }

  /** Returns the scheme and digest, which identify the artifact regardless of its name. */
  public String getIdentity() {
    return scheme + ":" + digest;
  }

  public JsonObject toJson() {
    return Json.newObject().put("scheme", scheme).put("digest", digest).put("name", name).build();
  }

  @Override
  public int compareTo(Artifact other) {
    int order = CodePointOrder.compare(scheme, other.scheme);
    order = order != 0 ? order : CodePointOrder.compare(digest, other.digest);
    return order != 0 ? order : CodePointOrder.compare(name, other.name);
  }
}
