package dev.deedbook.propose;

import dev.deedbook.crypto.Digest;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.payload.Selection;
import dev.deedbook.record.Ref;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A selection that chooses none, unless it is given winners here. */
public final class SelectionDraft implements Draft {
  private final String objective;
  private final List<Digest> considered;
  private @Nullable List<Digest> winners;
  private List<Digest> evaluations = List.of();
  private @Nullable Digest reaffirmed;
  private @Nullable String rationale;

  SelectionDraft(String objective, List<Digest> considered) {
    this.objective = objective;
    this.considered = List.copyOf(considered);
  }

  /**
   * Sets the winning {@code candidates}, and the evaluations in {@code evidence} that support them.
   */
  public SelectionDraft choose(List<Digest> candidates, List<Digest> evidence) {
    winners = List.copyOf(candidates);
    evaluations = List.copyOf(evidence);
    return this;
  }

  /**
   * Replaces an earlier {@code selection} with the same objective, which can restore its
   * descendants.
   */
  public SelectionDraft reaffirming(@Nullable Digest selection) {
    reaffirmed = selection;
    return this;
  }

  public SelectionDraft rationale(@Nullable String text) {
    rationale = text;
    return this;
  }

  @Override
  public Proposal by(String author) {
    Proposal proposal =
        Proposal.of(author, new Selection(objective, considered, winners, rationale))
            .withRefs(evaluations.stream().map(Ref::use).toList());
    return reaffirmed == null ? proposal : proposal.withRefs(Ref.replace(reaffirmed));
  }
}
