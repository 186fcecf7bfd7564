package dev.deedbook.propose;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.PrevalidatedRecord;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.kernel.Rules;
import dev.deedbook.payload.Artifact;
import dev.deedbook.payload.Capability;
import dev.deedbook.payload.Evaluation;
import dev.deedbook.payload.Grade;
import dev.deedbook.payload.Plan;
import dev.deedbook.payload.Refusal;
import dev.deedbook.payload.Result;
import dev.deedbook.payload.SourceTree;
import dev.deedbook.payload.Summary;
import dev.deedbook.payload.Usage;
import dev.deedbook.record.Kind;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Role;
import dev.deedbook.record.SpecVersion;
import dev.deedbook.record.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProposeTest {
  private final History history =
      new History(
          Rules.baselineBuilder()
              .actor("user", Role.USER)
              .actor("agent", Role.PROVIDER)
              .actor("tool", Role.EXECUTOR)
              .build(),
          SpecVersion.CURRENT);

  private Digest appendAccepted(Proposal proposal) {
    PrevalidatedRecord draft = history.draftRecord(proposal);
    assertThat(history.validateRecord(draft)).isNull();
    return history
        .appendRecord(
            draft,
            Verdict.ACCEPT,
            Verdict.ACCEPT.createRecord(draft.getRecord(), Verdict.AUTHOR).id())
        .getId();
  }

  @Test
  void buildsAnAcceptedRecordOfEveryKind() {
    Digest request = appendAccepted(Propose.request("do it").by("user"));
    Digest subRequest = appendAccepted(Propose.subRequest(request, "part").by("user"));
    appendAccepted(
        Propose.plan(request, Plan.Task.of("a", "first"), Plan.Task.of("b", "second", "a"))
            .by("agent"));
    appendAccepted(Propose.capability("agent", "deploy", Capability.Mode.ASK).by("user"));
    Proposal action =
        Propose.action(request, "deploy", Json.newObject().put("to", "staging").build())
            .by("agent");
    Digest completedAction =
        appendAccepted(
            action.withRefs(Ref.require(appendAccepted(Propose.approval(action).by("user")))));
    Digest refusedAction =
        appendAccepted(
            action.withRefs(
                Ref.require(appendAccepted(Propose.approval("agent", "deploy").by("user")))));
    SourceTree tree = SourceTree.reported("a".repeat(40));
    Digest result =
        appendAccepted(
            Propose.result(
                    completedAction,
                    Result.Status.SUCCESS,
                    "ok",
                    new Artifact("sha256-bytes", "b".repeat(64), null),
                    tree.asArtifact())
                .by("tool"));
    appendAccepted(Propose.refusal(Refusal.Target.ACTION, refusedAction).by("user"));
    Digest lesson =
        appendAccepted(
            Propose.summary(
                    Summary.Type.LESSON, "deploys", "they work", List.of(result, completedAction))
                .by("agent"));
    appendAccepted(Propose.usage(lesson, result, "hint", Usage.Outcome.DONE).by("agent"));
    appendAccepted(Propose.response(subRequest, 0, "working").by("agent"));
    appendAccepted(Propose.finalResponse(subRequest, 1, "done").by("agent"));
    Digest requirement =
        appendAccepted(Propose.requirement(request, "works", "It works").by("user"));
    Digest candidate = appendAccepted(Propose.candidate(tree).by("agent"));
    Digest evaluation =
        appendAccepted(
            Propose.evaluation(candidate, "tests", Grade.PASSED)
                .decidedBy(
                    new Evaluation.Decider("ci", null, null, null), Evaluation.Basis.RECOMPUTED)
                .forRequirements(List.of(requirement))
                .by("tool"));
    appendAccepted(
        Propose.selection("best", List.of(candidate))
            .choose(List.of(candidate), List.of(evaluation))
            .by("agent"));
    appendAccepted(Propose.retraction(lesson, "wrong").by("agent"));
    assertThat(
            history.filterRows(RecordRow::isAccepted).stream().map(RecordRow::getKind).distinct())
        .hasSize(Kind.values().length - 1);
  }
}
