package dev.deedbook.api.decisions;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.GenerateBuilder;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.crypto.Digest;
import dev.deedbook.decision.Decisions;
import dev.deedbook.decision.Ranking;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.Actors;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.payload.Request;
import dev.deedbook.payload.Selection;
import dev.deedbook.propose.Propose;
import dev.deedbook.propose.SelectionDraft;
import dev.deedbook.record.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Records a choice among candidates, or reaffirms one.
 *
 * @param by the criterion to rank by. The ranking goes to the listener as notes.
 * @param among the default is the candidates that no selection has considered
 * @param consider Bellbook's name for {@code among}
 * @param replaces the selection to reaffirm, whose objective, candidates and winners are the
 *     defaults
 */
@GenerateBuilder
public record SelectRequest(
    @Nullable String by,
    boolean lowest,
    List<String> among,
    List<String> consider,
    List<String> choose,
    List<String> usesEval,
    boolean none,
    @Nullable String replaces,
    @Nullable String objective,
    @Nullable String rationale,
    RecordOptions options)
    implements Operation<CommitResult> {
  public SelectRequest {
    RequestChecks.requireAtMostOne("among consider", among, consider);
    RequestChecks.requireAtMostOne("none choose", none, choose);
    RequestChecks.requireAtMostOne("by none", by, none);
    RequestChecks.requireAtMostOne("by uses-eval", by, usesEval);
    RequestChecks.require(!lowest || by != null, "--lowest goes with --by");
    options = requireNonNullElse(options, RecordOptions.DEFAULTS);
  }

  @Override
  public CommitResult execute(OperationContext context) throws IOException {
    return new DecisionWriter(context, options).commit(this::createProposal);
  }

  private Proposal createProposal(DecisionScope scope) throws IOException {
    Decisions decisions = scope.getDecisions();
    Digest replacedId = replaces == null ? null : decisions.resolveId(replaces);
    RecordRow replacedRow = replacedId == null ? null : decisions.history().findRow(replacedId);
    Selection replaced =
        replacedRow != null && replacedRow.isAccepted(Kind.SELECTION)
            ? decisions.records().payload(replacedRow, Selection.class)
            : null;
    List<Digest> considered = listConsidered(scope, replaced);
    SelectionDraft draft =
        Propose.selection(resolveObjective(decisions, replaced), considered)
            .reaffirming(replacedId)
            .rationale(rationale);
    if (by != null) {
      chooseByRanking(scope, draft, considered, by);
    } else if (!none) {
      List<Digest> winners =
          !choose.isEmpty() || replaced == null ? scope.resolveIds(choose) : replaced.getWinners();
      RequestChecks.require(
          !winners.isEmpty() && !usesEval.isEmpty(),
          "give --by, or --choose with --uses-eval, or --none");
      draft.choose(winners, scope.resolveIds(usesEval));
    }
    return draft.by(scope.resolveAuthor(Kind.SELECTION, Actors.AGENT));
  }

  private List<Digest> listConsidered(DecisionScope scope, @Nullable Selection replaced)
      throws LedgerException {
    if (!among.isEmpty() || !consider.isEmpty()) {
      return scope.resolveIds(among.isEmpty() ? consider : among);
    }
    if (replaced != null) {
      return replaced.considered();
    }
    List<RecordRow> live = scope.getDecisions().listUnretracted(Kind.CANDIDATE);
    RequestChecks.require(
        !live.isEmpty(), "there is no candidate. Record one with `deedbook candidate add`");
    List<Digest> open =
        live.stream().filter(row -> !row.wasConsidered()).map(RecordRow::getId).toList();
    RequestChecks.require(
        !open.isEmpty(), "every candidate has been considered already; name some with --among");
    return open;
  }

  private String resolveObjective(Decisions decisions, @Nullable Selection replaced) {
    if (objective != null) {
      return objective;
    }
    if (replaced != null) {
      return replaced.objective();
    }
    RecordRow request = decisions.findCurrentRequest();
    String requested =
        request == null ? "" : decisions.records().payload(request, Request.class).objective();
    return requested.isEmpty() || requested.equals(Decisions.DELIVERY_OBJECTIVE)
        ? "the best candidate"
        : requested;
  }

  private void chooseByRanking(
      DecisionScope scope, SelectionDraft draft, List<Digest> considered, String criterion)
      throws IOException {
    Decisions decisions = scope.getDecisions();
    var candidates = new ArrayList<RecordRow>();
    for (Digest id : considered) {
      candidates.add(decisions.resolve(id.hex(), Kind.CANDIDATE));
    }
    List<Digest> chosen = scope.resolveIds(choose);
    Ranking ranking = Ranking.rank(decisions, candidates, criterion, lowest, chosen);
    List<Digest> best = ranking.winners().stream().map(RecordRow::getId).toList();
    List<Digest> winners = chosen.isEmpty() ? best : chosen;
    boolean isDecided =
        !best.isEmpty() && best.containsAll(winners) && (!chosen.isEmpty() || best.size() == 1);
    for (Ranking.RankedCandidate entrant : ranking.candidates()) {
      boolean isWinner = isDecided && winners.contains(entrant.candidate().getId());
      String evidence =
          entrant.evidence().stream()
              .map(Decisions.EvaluationEntry::describe)
              .collect(Collectors.joining(", "));
      scope.addNote(
          (isWinner ? "chosen  " : entrant.exclusionReason() == null ? "        " : "out     ")
              + decisions.getLabel(entrant.candidate())
              + ": "
              + requireNonNullElse(entrant.exclusionReason(), evidence));
      entrant
          .listTestChanges()
          .forEach(changes -> scope.addNote("          it " + changes.describe()));
    }
    if (!isDecided) {
      throw new OperationFailedException(
          "nothing was recorded: " + explainNoWinner(decisions, ranking));
    }
    draft
        .choose(winners, ranking.listEvidenceIds())
        .rationale(
            requireNonNullElse(
                rationale,
                (best.size() > 1 ? "picked from a tie for " : "")
                    + (lowest ? "lowest" : "best")
                    + " by "
                    + criterion));
  }

  private String explainNoWinner(Decisions decisions, Ranking ranking) {
    if (ranking.winners().isEmpty()) {
      return ranking.candidates().stream()
              .flatMap(entrant -> entrant.evidence().stream())
              .anyMatch(Decisions.EvaluationEntry::dependsOnChangedTests)
          ? "no candidate passed with the original tests. If a change to them is right, name its candidate with --choose"
          : "no candidate passed";
    }
    String labels =
        ranking.winners().stream().map(decisions::getLabel).collect(Collectors.joining(", "));
    return choose.isEmpty()
        ? "there is a tie between " + labels + ". Pick with --choose"
        : "--choose must be among the best, " + labels;
  }
}
