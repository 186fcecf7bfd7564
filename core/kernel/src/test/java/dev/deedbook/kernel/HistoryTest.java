package dev.deedbook.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.json.Json;
import dev.deedbook.payload.Candidate;
import dev.deedbook.payload.Evaluation;
import dev.deedbook.payload.Grade;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Request;
import dev.deedbook.payload.Response;
import dev.deedbook.payload.Retraction;
import dev.deedbook.payload.Selection;
import dev.deedbook.payload.SourceTree;
import dev.deedbook.payload.Summary;
import dev.deedbook.query.Lineage;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.ReasonCode;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Role;
import dev.deedbook.record.SpecVersion;
import dev.deedbook.record.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HistoryTest {
  private static final Rules RULES =
      Rules.baselineBuilder()
          .actor("user", Role.USER)
          .admin("user")
          .actor("agent", Role.PROVIDER)
          .actor("tool", Role.EXECUTOR)
          .build();
  private static final SourceTree TREE = SourceTree.reported("a".repeat(40));

  private final History history = new History(RULES, SpecVersion.CURRENT);
  private final List<KernelRecord> log = new ArrayList<>();

  private Digest appendRecord(String author, Payload payload, Ref... refs) {
    PrevalidatedRecord draft = history.draftRecord(Proposal.of(author, payload).withRefs(refs));
    Rejection rejection = history.validateRecord(draft);
    Verdict verdict = rejection == null ? Verdict.ACCEPT : Verdict.reject(rejection.reason());
    log.addAll(List.of(draft.getRecord(), verdict.createRecord(draft.getRecord(), Verdict.AUTHOR)));
    return history.appendRecord(draft, verdict, log.getLast().id()).getId();
  }

  private Digest appendEvaluation(Digest candidate) {
    return appendRecord("tool", new Evaluation(candidate, "tests", null, Grade.PASSED, null));
  }

  private Digest appendSelection(Digest candidate, Ref... refs) {
    return appendRecord(
        "agent", new Selection("best", List.of(candidate), List.of(candidate), null), refs);
  }

  @Test
  void compromisesDeepLineageAndRestoresItWithOneReaffirmation() {
    Digest root =
        appendRecord("agent", new Candidate(TREE, Candidate.Basis.ROOT, null, null, null));
    Digest benchmark = appendEvaluation(root);
    Digest first = appendSelection(root, Ref.use(benchmark));
    Digest tip = root;
    Digest selection = first;
    for (int generation = 0; generation < 20_000; generation++) {
      tip =
          appendRecord(
              "agent",
              new Candidate(TREE, Candidate.Basis.CONTINUATION, tip, null, null),
              Ref.cause(selection));
      selection = appendSelection(tip, Ref.use(appendEvaluation(tip)));
    }
    appendRecord("user", new Retraction(benchmark, "broken"));
    assertThat(history.filterRows(history.standing()::isCompromised)).hasSize(20_000);
    assertThat(Lineage.listAncestors(history.findRow(tip))).hasSize(40_000);
    appendSelection(root, Ref.use(appendEvaluation(root)), Ref.replace(first));
    assertThat(history.filterRows(history.standing()::isCompromised)).isEmpty();
  }

  @Test
  void selectsSoundContextRecordsNewestFirst() {
    Digest request = appendRecord("user", new Request("do it", RULES.getSpace(), List.of(), null));
    Digest retractedResponse = appendRecord("agent", new Response(request, "wrong", 0, false));
    Digest lesson =
        appendRecord(
            "agent",
            new Summary(Summary.Type.LESSON, Digest.ZERO, Digest.ZERO, Bytes.copyOf(new byte[0])),
            Ref.use(retractedResponse));
    appendRecord("agent", new Response(request, "rejected", 7, false));
    Digest retraction = appendRecord("agent", new Retraction(retractedResponse, "wrong"));
    assertThat(
            ContextSelection.selectRecords(
                    history,
                    RecordSource.of(log),
                    RULES.getSpace(),
                    ContextSelection.TaintPolicy.EXCLUDE)
                .records())
        .extracting(KernelRecord::id)
        .containsExactly(retraction, request);
    assertThat(
            ContextSelection.selectRecords(
                    history,
                    RecordSource.of(log),
                    RULES.getSpace(),
                    ContextSelection.TaintPolicy.INCLUDE)
                .tainted())
        .containsExactly(lesson);
    assertThat(
            ContextSelection.selectRecords(
                    history,
                    RecordSource.of(log),
                    Digest.ZERO,
                    ContextSelection.TaintPolicy.INCLUDE)
                .records())
        .isEmpty();
  }

  @Test
  void resumesFromCheckpointOnlyIfPrefixRulesAndStateMatch() {
    Digest request = appendRecord("user", new Request("do it", RULES.getSpace(), List.of(), null));
    ReplayCheckpoint checkpoint =
        ReplayCheckpoint.createAfter(
                ReplayVerifier.verifyAll(log, RULES, SpecVersion.CURRENT), RecordSource.of(log))
            .orElseThrow();
    appendRecord("agent", new Response(request, "done", 0, true));
    ReplayVerifier.Result resumed =
        ReplayCheckpoint.assumeVerified(checkpoint.toJson(), RULES)
            .resumeReplay(log, RULES, SpecVersion.CURRENT);
    assertThat(resumed.getStatus()).isEqualTo(ReplayStatus.CLEAN);
    assertThat(resumed.checkedRecords()).isEqualTo(2);
    Json otherState =
        checkpoint.toJson().toBuilder().put("state_hash", Digest.ZERO.toJson()).build();
    assertThat(
            List.of(
                checkpoint.resumeReplay(List.of(), RULES, SpecVersion.CURRENT),
                checkpoint.resumeReplay(
                    log, RULES.toBuilder().admin("agent").build(), SpecVersion.CURRENT),
                ReplayCheckpoint.assumeVerified(otherState, RULES)
                    .resumeReplay(log, RULES, SpecVersion.CURRENT)))
        .allMatch(result -> result.fault().reason() == ReasonCode.INVALID_CHECKPOINT);
  }

  @Test
  void encodesHeadAttestationCanonicallyInWholeSeconds() {
    assertThat(
            new String(
                HeadAttestation.of(history, Instant.parse("2027-01-04T00:00:00.9Z"))
                    .toCanonicalBytes(),
                UTF_8))
        .isEqualTo(
            "{\"head_hash\":"
                + Digest.sha256("").toJson()
                + ",\"record_count\":0,\"spec_version\":\"0.4\",\"timestamp\":\"2027-01-04T00:00:00Z\"}");
  }

  @Test
  void preservesVerdictsOnlyUnderAdditiveRuleChanges() {
    appendRecord("stranger", new Request("let me in", RULES.getSpace(), List.of(), null));
    PublicKey key = SigningKey.generate().getPublicKey();
    assertThat(
            history.preservesVerdictsUnder(
                RULES.toBuilder().actor("new", Role.USER).pin("new", key).build()))
        .isTrue();
    assertThat(
            history.preservesVerdictsUnder(RULES.toBuilder().actor("stranger", Role.USER).build()))
        .isFalse();
    assertThat(history.preservesVerdictsUnder(RULES.toBuilder().pin("agent", key).build()))
        .isFalse();
    assertThat(history.preservesVerdictsUnder(RULES.toBuilder().actor("agent", Role.USER).build()))
        .isFalse();
  }
}
