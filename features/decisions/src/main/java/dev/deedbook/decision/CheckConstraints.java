package dev.deedbook.decision;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.payload.Requirement;
import dev.deedbook.redact.Redactor;
import dev.deedbook.source.Git;
import dev.deedbook.source.TreeFiles;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * The constraints that a requirement imposes on its check. They are stored in the requirement's
 * {@code expected_evidence}.
 *
 * @param command the only command that can meet it; empty if any can
 * @param directory the working directory of {@code command}, in the format of {@link Git#getPrefix}
 * @param protectedPaths files, directories or globs relative to the repository root, which a check
 *     takes from {@code base} rather than from the candidate
 * @param base the commit or tree that the work starts from; null if it is not known
 */
public record CheckConstraints(
    List<String> command, String directory, List<String> protectedPaths, @Nullable String base) {
  public static final CheckConstraints NONE = new CheckConstraints(List.of(), "", List.of(), null);

  public CheckConstraints {
    command = List.copyOf(command);
    protectedPaths = List.copyOf(protectedPaths);
  }

  public static CheckConstraints read(Requirement requirement) {
    Annotations annotations = Annotations.parse(requirement.expectedEvidence());
    String base = annotations.findValue("base");
    return new CheckConstraints(
        CommandLine.parse(requireNonNullElse(annotations.findValue("command"), "")),
        requireNonNullElse(annotations.findValue("directory"), ""),
        annotations.getAll("protect"),
        // The base is untrusted input that becomes an argument of Git.
        base != null && base.matches("[0-9a-f]{40}|[0-9a-f]{64}") ? base : null);
  }

  /**
   * The constraints of a new requirement.
   *
   * @param paths the paths to protect, relative to the working directory of {@code git}
   * @param base from {@link Baseline#findStart} or {@link Git#resolveRevision}
   * @throws LedgerException if one of {@code paths} matches no file of {@code base}
   */
  public static CheckConstraints create(
      Git git, List<String> command, List<String> paths, @Nullable String base) throws IOException {
    if (base == null && !paths.isEmpty()) {
      throw LedgerException.createRefused(
          "protected paths need a Git repository to take them from");
    }
    var protectedPaths = new ArrayList<String>();
    if (base != null && !paths.isEmpty()) {
      Set<String> files = TreeFiles.list(git, base).getPaths();
      for (String path : paths) {
        String pattern = git.relativize(path);
        if (files.stream().noneMatch(compileMatcher(List.of(pattern)))) {
          throw LedgerException.createRefused(
              "cannot protect "
                  + JsonException.quoteExcerpt(path)
                  + ": the base "
                  + Git.abbreviateId(base)
                  + " has no such file. Commit it first, or name another base");
        }
        protectedPaths.add(pattern);
      }
    }
    String directory = command.isEmpty() || !git.isRepository() ? "" : git.getPrefix();
    return new CheckConstraints(command, directory, protectedPaths, base);
  }

  /**
   * The value for {@code expected_evidence}.
   *
   * @param description the author's free text, or null
   * @throws LedgerException if redaction would change a constraint
   */
  public @Nullable String encode(@Nullable String description, Redactor redactor)
      throws LedgerException {
    if (equals(NONE)) {
      return description;
    }
    String encoded =
        requireNonNull(
            new Annotations(requireNonNullElse(description, ""))
                .add("command", CommandLine.format(command))
                .add("directory", directory)
                .addAll("protect", protectedPaths)
                .add("base", base)
                .encode());
    var stored =
        new Requirement("", "", true, redactor.redactText(encoded), Requirement.Provenance.DERIVED);
    if (!read(stored).equals(this)) {
      throw LedgerException.createRefused(
          "the command or a protected path contains what looks like a secret, and could not be used once redacted. Pass the secret in an environment variable");
    }
    return encoded;
  }

  /** Matches the paths of the files that are protected. */
  public Predicate<String> compileMatcher() {
    return compileMatcher(protectedPaths);
  }

  private static Predicate<String> compileMatcher(List<String> patterns) {
    Predicate<String> matcher = _ -> false;
    for (String pattern : patterns) {
      matcher = matcher.or(path -> (path + "/").startsWith(pattern + "/"));
      try {
        PathMatcher glob = FileSystems.getDefault().getPathMatcher("glob:" + pattern);
        matcher = matcher.or(path -> glob.matches(Path.of(path)));
      } catch (PatternSyntaxException _) {
        // A name with an unpaired bracket or brace is matched literally.
      }
    }
    return matcher;
  }

  /** Each protected path with its base, as a {@link Procedure} states it. */
  public List<String> describeProtection() {
    return protectedPaths.stream().map(path -> path + " from " + base).toList();
  }

  /** Whether {@code procedure} used the pinned command and the protected paths. */
  boolean isSatisfiedBy(Procedure procedure) {
    return procedure.protection().containsAll(describeProtection())
        && (command.isEmpty()
            || (procedure.text().startsWith(CommandLine.format(command) + " (")
                && procedure.directory().equals(directory)));
  }
}
