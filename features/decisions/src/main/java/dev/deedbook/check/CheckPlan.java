package dev.deedbook.check;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.crypto.Digest;
import dev.deedbook.decision.Baseline;
import dev.deedbook.decision.CheckConstraints;
import dev.deedbook.decision.CommandLine;
import dev.deedbook.decision.Decisions;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.payload.Requirement;
import dev.deedbook.source.Git;
import dev.deedbook.source.TreeFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The command and constraints of a check, resolved from the ledger's requirements.
 *
 * @param directory the command's working directory, in the format of {@link Git#getPrefix}
 * @param constraints the constraints of {@code requirements}
 * @param declaredTests matches the files that any requirement of the request protects
 * @param baseline null if there is nothing to compare a candidate's tests with
 */
public record CheckPlan(
    List<String> command,
    String directory,
    List<Digest> requirements,
    List<CheckConstraints> constraints,
    Predicate<String> declaredTests,
    @Nullable Baseline baseline) {

  /**
   * Resolves the plan for checking {@code candidates} against {@code requirements}.
   *
   * @param command empty for the command that {@code requirements} pin
   * @throws LedgerException if a requirement pins another command, or there is no command at all
   */
  public static CheckPlan create(
      Decisions decisions,
      Git git,
      List<String> command,
      List<RecordRow> requirements,
      List<RecordRow> candidates)
      throws IOException {
    List<String> resolvedCommand = command;
    String pinnedDirectory = null;
    var constraints = new ArrayList<CheckConstraints>();
    for (RecordRow row : requirements) {
      Requirement requirement = decisions.records().payload(row, Requirement.class);
      CheckConstraints constraint = CheckConstraints.read(requirement);
      constraints.add(constraint);
      if (constraint.command().isEmpty()) {
        continue;
      }
      resolvedCommand = resolvedCommand.isEmpty() ? constraint.command() : resolvedCommand;
      pinnedDirectory = requireNonNullElse(pinnedDirectory, constraint.directory());
      if (!resolvedCommand.equals(constraint.command())
          || !pinnedDirectory.equals(constraint.directory())) {
        throw LedgerException.createRefused(
            "requirement "
                + requirement.key()
                + " pins the command `"
                + CommandLine.format(constraint.command())
                + "`"
                + (constraint.directory().isEmpty() ? "" : " in " + constraint.directory())
                + ", so no other can meet it. Check it alone and give no command");
      }
    }
    if (resolvedCommand.isEmpty()) {
      throw LedgerException.createRefused(
          "no requirement pins a command, so put the command to run after --");
    }
    requireConsistentBases(git, constraints);
    RecordRow request =
        requirements.isEmpty()
            ? decisions.findCurrentRequest()
            : requirements.getFirst().getSubject();
    var relatedRequirements = new ArrayList<>(requirements);
    relatedRequirements.addAll(
        request == null
            ? List.of()
            : decisions.groupRequirementsByRequest().getOrDefault(request, List.of()));
    return new CheckPlan(
        resolvedCommand,
        pinnedDirectory != null ? pinnedDirectory : git.getPrefix(),
        requirements.stream().map(RecordRow::getId).toList(),
        constraints,
        relatedRequirements.stream()
            .map(row ->
                CheckConstraints.read(decisions.records().payload(row, Requirement.class))
                    .compileMatcher())
            .reduce(_ -> false, Predicate::or),
        Baseline.find(decisions, git, relatedRequirements, candidates));
  }

  /**
   * Rejects constraints that protect different versions of one file, since a check can use only
   * one.
   */
  private static void requireConsistentBases(Git git, List<CheckConstraints> constraints)
      throws IOException {
    List<CheckConstraints> protectingConstraints =
        constraints.stream().filter(constraint -> !constraint.protectedPaths().isEmpty()).toList();
    if (protectingConstraints.stream().anyMatch(constraint -> constraint.base() == null)) {
      throw LedgerException.createRefused(
          "a requirement protects files, but states no base to take them from");
    }
    if (protectingConstraints.size() < 2) {
      return;
    }
    TreeFiles merged =
        applyProtection(
            git,
            TreeFiles.list(git, requireNonNull(protectingConstraints.getFirst().base())),
            protectingConstraints);
    for (CheckConstraints constraint : protectingConstraints) {
      if (!applyProtection(git, merged, List.of(constraint)).getId().equals(merged.getId())) {
        throw LedgerException.createRefused(
            "these requirements protect different versions of the same file. Check each alone");
      }
    }
  }

  /** Returns {@code tree} with every protected path restored from its requirement's base. */
  static TreeFiles applyProtection(Git git, TreeFiles tree, List<CheckConstraints> constraints)
      throws IOException {
    TreeFiles result = tree;
    for (CheckConstraints constraint : constraints) {
      if (!constraint.protectedPaths().isEmpty()) {
        result =
            result.replaceFiles(
                constraint.compileMatcher(),
                TreeFiles.list(git, requireNonNull(constraint.base())));
      }
    }
    return result;
  }
}
