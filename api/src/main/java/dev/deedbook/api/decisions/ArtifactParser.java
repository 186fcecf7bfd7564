package dev.deedbook.api.decisions;

import dev.deedbook.api.InvalidRequestException;
import dev.deedbook.json.JsonException;
import dev.deedbook.payload.Artifact;
import java.util.List;

/** Parses artifacts of the form SCHEME:DIGEST[:NAME]. */
final class ArtifactParser {
  private ArtifactParser() {}

  /** An empty text adds no artifact, so that a request can state an empty list. */
  static List<Artifact> parseAll(List<String> texts) {
    return texts.stream().filter(text -> !text.isEmpty()).map(ArtifactParser::parse).toList();
  }

  private static Artifact parse(String text) {
    String[] parts = text.split(":", 3);
    Artifact artifact =
        parts.length < 2
            ? null
            : new Artifact(parts[0], parts[1], parts.length == 3 ? parts[2] : null);
    if (artifact == null || !artifact.isWellFormed()) {
      throw new InvalidRequestException(
          "--artifact needs SCHEME:DIGEST[:NAME], with a lower-case hex digest of the scheme's length, not "
              + JsonException.quoteExcerpt(text));
    }
    return artifact;
  }
}
