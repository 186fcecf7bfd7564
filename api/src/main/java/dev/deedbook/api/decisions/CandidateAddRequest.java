package dev.deedbook.api.decisions;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.GenerateBuilder;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.decision.Ancestry;
import dev.deedbook.decision.Decisions;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.Actors;
import dev.deedbook.payload.SourceTree;
import dev.deedbook.propose.CandidateDraft;
import dev.deedbook.propose.Propose;
import dev.deedbook.record.Kind;
import dev.deedbook.source.Git;
import dev.deedbook.source.Manifest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Records a proposed state of the source: a Git revision, the working tree, or a stated tree id.
 * Unless the request gives its origin, that is found in its Git history.
 *
 * @param artifact each as SCHEME:DIGEST[:NAME]
 * @param manifest with {@code gitTree}, a directory whose files are bound to the candidate
 */
@GenerateBuilder
public record CandidateAddRequest(
    @Nullable String revision,
    @Nullable String parent,
    @Nullable String continues,
    List<String> derivesFrom,
    @Nullable String upgrades,
    boolean root,
    @Nullable String note,
    List<String> artifact,
    @Nullable String gitTree,
    @Nullable String gitCommit,
    SourceTree.@Nullable Algorithm algo,
    @Nullable Path manifest,
    RecordOptions options)
    implements Operation<CommitResult> {
  public CandidateAddRequest {
    RequestChecks.require(
        gitTree == null || revision == null, "a revision and --git-tree cannot be given together");
    RequestChecks.requireAtMostOne(
        "continues derives-from upgrades root", continues, derivesFrom, upgrades, root);
    RequestChecks.requireAtMostOne(
        "parent derives-from upgrades root", parent, derivesFrom, upgrades, root);
    RequestChecks.require(
        gitTree != null || (gitCommit == null && algo == null && manifest == null),
        "--git-commit, --algo and --manifest go with --git-tree");
    options = requireNonNullElse(options, RecordOptions.DEFAULTS);
  }

  @Override
  public CommitResult execute(OperationContext context) throws IOException {
    RequestChecks.require(
        !context.isBellbookCompatible() || (parent == null) == (continues == null),
        "with --rules, --continues and --parent go together");
    Git git = context.createGit();
    SourceTree source =
        gitTree != null
            ? createStatedSource(context, gitTree)
            : revision == null ? git.readWorkingTree() : git.readRevisionTree(revision);
    List<Git.Revision> ancestors =
        gitTree != null
            ? List.of()
            : git.listHistory(source, revision == null ? "HEAD" : source.tree());
    return new DecisionWriter(context, options)
        .commit(scope -> {
          CandidateDraft draft = Propose.candidate(source).note(note);
          var artifacts = new ArrayList<>(ArtifactParser.parseAll(artifact));
          if (!scope.isBellbookCompatible() || gitTree == null) {
            // A delivery's evaluations must cite an artifact of the candidate.
            artifacts.add(source.asArtifact());
          }
          if (!artifact.isEmpty() || !artifacts.isEmpty()) {
            draft.artifacts(artifacts);
          }
          return addOrigin(draft, source, ancestors, scope)
              .by(scope.resolveAuthor(Kind.CANDIDATE, Actors.AGENT));
        });
  }

  private SourceTree createStatedSource(OperationContext context, String treeId) {
    var reported =
        new SourceTree(
            requireNonNullElse(algo, SourceTree.Algorithm.SHA1),
            treeId,
            gitCommit,
            null,
            SourceTree.Binding.REPORTED);
    return manifest == null
        ? reported
        : reported.withManifest(context.readInput("the tree", manifest, Manifest::hashDirectory));
  }

  private CandidateDraft addOrigin(
      CandidateDraft draft, SourceTree source, List<Git.Revision> ancestors, DecisionScope scope)
      throws IOException {
    if (!derivesFrom.isEmpty()) {
      return draft.derivedFrom(scope.resolveIds(derivesFrom));
    }
    if (continues != null && parent != null) {
      return draft.continuing(scope.resolveId(continues), scope.resolveId(parent));
    }
    if (root || (gitTree != null && upgrades == null && continues == null && parent == null)) {
      return draft;
    }
    Decisions decisions =
        scope.getDecisions("--root, --derives-from, or --continues with --parent");
    if (upgrades != null) {
      RecordRow target = decisions.resolve(upgrades, Kind.CANDIDATE);
      if (target.isRetracted() || !decisions.getSource(target).tree().equals(source.tree())) {
        throw new OperationFailedException(
            target
                + " cannot be upgraded: it "
                + (target.isRetracted() ? "is retracted" : "has another tree"));
      }
      return draft.derivedFrom(List.of(target.getId()));
    }
    if (continues != null) {
      RecordRow selection = decisions.resolve(continues, Kind.SELECTION);
      RequestChecks.require(
          selection.winners().size() == 1,
          "that selection chose "
              + selection.winners().size()
              + " candidates; name one with --parent");
      return draft.continuing(selection.getId(), selection.winners().getFirst().getId());
    }
    if (parent != null) {
      RecordRow parentRow = decisions.resolve(parent, Kind.CANDIDATE);
      RecordRow selection = decisions.findSelection(parentRow);
      if (selection == null) {
        throw new OperationFailedException(
            "no selection chose "
                + decisions.getLabel(parentRow)
                + ". Use --derives-from for a candidate that was made from it");
      }
      return draft.continuing(selection.getId(), parentRow.getId());
    }
    return addOriginFromGit(draft, ancestors, scope);
  }

  private static CandidateDraft addOriginFromGit(
      CandidateDraft draft, List<Git.Revision> ancestors, DecisionScope scope) throws IOException {
    Decisions decisions = scope.getDecisions();
    Ancestry ancestry = Ancestry.find(decisions, scope.getContext().createGit(), ancestors);
    if (ancestry == null) {
      if (decisions.findNewest(Kind.SELECTION, _ -> true) != null) {
        scope.addWarning(
            "It is recorded as a root: no recorded tree is in its Git history. If it builds on a choice, say so with --parent.");
      }
      return draft;
    }
    String origin = decisions.getLabel(ancestry.origin());
    scope.addNote(
        "It "
            + (ancestry.selection() == null ? "derives from " : "continues ")
            + origin
            + ", whose tree is in its Git history.");
    if (decisions.history().standing().isCompromised(ancestry.origin())) {
      scope.addWarning(origin + " is compromised, and so is this candidate.");
    }
    return ancestry.applyTo(draft);
  }
}
