package dev.deedbook.decision;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.payload.Evaluation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How an evaluation was made, as its {@code procedure} states it.
 *
 * @param text for a check, its command and then its outcome in parentheses
 * @param directory the command's working directory, in the format of {@link
 *     dev.deedbook.source.Git#getPrefix}
 * @param reason why it supersedes the failures of other procedures; null if it does not
 * @param protection see {@link CheckConstraints#describeProtection}
 * @param dependencies the directories that were copied in, and are not part of the candidate
 * @param testChanges null if none was found
 */
public record Procedure(
    String text,
    String directory,
    @Nullable String reason,
    List<String> protection,
    List<String> dependencies,
    @Nullable TestChanges testChanges) {

  public Procedure {
    reason = reason == null || reason.isBlank() ? null : reason;
    protection = List.copyOf(protection);
    dependencies = List.copyOf(dependencies);
  }

  /** Creates a procedure that ran outside Deedbook. */
  public Procedure(String text, @Nullable String reason) {
    this(text, "", reason, List.of(), List.of(), null);
  }

  public static Procedure read(Evaluation evaluation) {
    Annotations annotations = Annotations.parse(evaluation.procedure());
    return new Procedure(
        annotations.getText(),
        requireNonNullElse(annotations.findValue("directory"), ""),
        annotations.findValue("reason"),
        annotations.getAll("protected"),
        annotations.getAll("dependency"),
        TestChanges.read(annotations));
  }

  /** The value for an evaluation's {@code procedure}. */
  public @Nullable String encode() {
    var annotations =
        new Annotations(text)
            .add("directory", directory)
            .add("reason", reason)
            .addAll("protected", protection)
            .addAll("dependency", dependencies);
    if (testChanges != null) {
      testChanges.addTo(annotations);
    }
    return annotations.encode();
  }

  List<String> formatLines() {
    var lines = new ArrayList<String>();
    if (!text.isEmpty()) {
      lines.add("procedure: " + text + (directory.isEmpty() ? "" : ", in " + directory));
    }
    if (reason != null) {
      lines.add("reason: " + reason);
    }
    if (testChanges != null) {
      lines.add("TESTS CHANGED: the candidate " + testChanges.describe());
    }
    if (!dependencies.isEmpty()) {
      lines.add("dependencies as installed: " + String.join(", ", dependencies));
    }
    return lines;
  }
}
