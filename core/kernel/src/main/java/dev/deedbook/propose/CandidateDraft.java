package dev.deedbook.propose;

import dev.deedbook.crypto.Digest;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.payload.Artifact;
import dev.deedbook.payload.Candidate;
import dev.deedbook.payload.SourceTree;
import dev.deedbook.record.Ref;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A candidate that is a root, unless it is given an origin here. */
public final class CandidateDraft implements Draft {
  private final SourceTree source;
  private Candidate.Basis basis = Candidate.Basis.ROOT;
  private @Nullable Digest parent;
  private List<Digest> causes = List.of();
  private @Nullable String note;
  private @Nullable List<Artifact> artifacts;

  CandidateDraft(SourceTree source) {
    this.source = source;
  }

  /**
   * Continues the candidate {@code chosen} by {@code selection}. The new candidate is compromised
   * if that selection becomes unsound.
   */
  public CandidateDraft continuing(Digest selection, Digest chosen) {
    basis = Candidate.Basis.CONTINUATION;
    parent = chosen;
    causes = List.of(selection);
    return this;
  }

  /** Derives the candidate from other candidates, or from their evaluations. */
  public CandidateDraft derivedFrom(List<Digest> candidatesOrEvaluations) {
    basis = Candidate.Basis.DERIVATION;
    parent = null;
    causes = List.copyOf(candidatesOrEvaluations);
    return this;
  }

  public CandidateDraft note(@Nullable String text) {
    note = text;
    return this;
  }

  public CandidateDraft artifacts(Collection<Artifact> builtArtifacts) {
    artifacts = Propose.sortDistinct(builtArtifacts);
    return this;
  }

  @Override
  public Proposal by(String author) {
    return Proposal.of(author, new Candidate(source, basis, parent, note, artifacts))
        .withRefs(causes.stream().map(Ref::cause).toList());
  }
}
