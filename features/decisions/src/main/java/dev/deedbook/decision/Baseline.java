package dev.deedbook.decision;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.kernel.RecordRow;
import dev.deedbook.payload.Requirement;
import dev.deedbook.payload.SourceTree;
import dev.deedbook.record.Kind;
import dev.deedbook.source.Git;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The revisions whose tests count as the original ones. They are the same tree unless something was
 * committed between the requirement and the candidates, such as the tests themselves.
 *
 * @param start the revision at which the work began
 * @param forkPoint the newest revision that the candidates share, and that is not itself a
 *     candidate
 */
public record Baseline(String start, String forkPoint) {
  private static final int CANDIDATES_MAX = 100;

  /**
   * The base of a new requirement: {@code HEAD}, or its nearest ancestor that is not an open
   * candidate. Before the first commit it is the working tree, and outside a repository it is null.
   */
  public static @Nullable String findStart(Decisions decisions, Git git, RecordRow request)
      throws IOException {
    if (!git.isRepository()) {
      return null;
    }
    String head = git.findMergeBase(List.of("HEAD"));
    return head == null
        ? git.writeWorkingTree()
        : skipCandidates(git, head, listOpenSources(decisions, request));
  }

  /**
   * The baseline for checking {@code candidates}. Null if there is neither a commit nor a
   * requirement with a base.
   *
   * @param requirements the request's requirements, with those being checked first
   */
  public static @Nullable Baseline find(
      Decisions decisions, Git git, List<RecordRow> requirements, List<RecordRow> candidates)
      throws IOException {
    RecordRow request =
        requirements.isEmpty()
            ? decisions.findCurrentRequest()
            : requirements.getFirst().getSubject();
    var sources = new ArrayList<>(listOpenSources(decisions, request));
    candidates.forEach(candidate -> sources.add(decisions.getSource(candidate)));
    String mergeBase =
        git.findMergeBase(
            sources.reversed().stream()
                .map(source -> requireNonNullElse(source.commit(), "HEAD"))
                .distinct()
                .limit(CANDIDATES_MAX)
                .toList());
    mergeBase = mergeBase != null ? mergeBase : git.findMergeBase(List.of("HEAD"));
    String forkPoint = mergeBase == null ? null : skipCandidates(git, mergeBase, sources);
    for (RecordRow requirement : requirements) {
      String base =
          CheckConstraints.read(decisions.records().payload(requirement, Requirement.class)).base();
      if (base != null && git.hasTree(base)) {
        // A requirement that was stated after the work has the work itself as its base.
        return forkPoint == null
            ? new Baseline(base, base)
            : new Baseline(
                requireNonNullElse(git.findMergeBase(List.of(base, forkPoint)), base), forkPoint);
      }
    }
    return forkPoint == null ? null : new Baseline(forkPoint, forkPoint);
  }

  /** The candidates since {@code request} that no selection has considered. */
  private static List<SourceTree> listOpenSources(
      Decisions decisions, @Nullable RecordRow request) {
    return decisions.listUnretracted(Kind.CANDIDATE).reversed().stream()
        .filter(
            row -> !row.wasConsidered() && (request == null || row.getIndex() > request.getIndex()))
        .limit(CANDIDATES_MAX)
        .map(decisions::getSource)
        .toList();
  }

  private static String skipCandidates(Git git, String commit, List<SourceTree> candidates)
      throws IOException {
    Set<String> trees = candidates.stream().map(SourceTree::tree).collect(Collectors.toSet());
    List<Git.Revision> ancestors = git.listFirstParents(commit, 2 * CANDIDATES_MAX);
    return ancestors.stream()
        .filter(revision -> !trees.contains(revision.tree()))
        .findFirst()
        .orElse(ancestors.getLast())
        .id();
  }
}
