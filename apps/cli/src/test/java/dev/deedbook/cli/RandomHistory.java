package dev.deedbook.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.PrevalidatedRecord;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.kernel.Rejection;
import dev.deedbook.kernel.Rules;
import dev.deedbook.payload.Action;
import dev.deedbook.payload.Approval;
import dev.deedbook.payload.Artifact;
import dev.deedbook.payload.Candidate;
import dev.deedbook.payload.Capability;
import dev.deedbook.payload.Evaluation;
import dev.deedbook.payload.Grade;
import dev.deedbook.payload.Plan;
import dev.deedbook.payload.Refusal;
import dev.deedbook.payload.Request;
import dev.deedbook.payload.Requirement;
import dev.deedbook.payload.Response;
import dev.deedbook.payload.Result;
import dev.deedbook.payload.Retraction;
import dev.deedbook.payload.Selection;
import dev.deedbook.payload.SourceTree;
import dev.deedbook.payload.Summary;
import dev.deedbook.payload.Usage;
import dev.deedbook.receipt.ReceiptMetadata;
import dev.deedbook.record.Author;
import dev.deedbook.record.Evidence;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Kind;
import dev.deedbook.record.ReasonCode;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Role;
import dev.deedbook.record.Schema;
import dev.deedbook.record.SpecVersion;
import dev.deedbook.record.Verdict;
import dev.deedbook.record.WireFormat;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;

/** A random history with every record kind, valid and invalid, and the verdicts of the kernel. */
final class RandomHistory {
  private static final SigningKey KEY = SigningKey.fromSeed(new byte[32]);
  private static final Map<String, Role> ACTORS =
      new TreeMap<>(
          Map.of(
              "user",
              Role.USER,
              "agent",
              Role.PROVIDER,
              "bot",
              Role.PROVIDER,
              "tool",
              Role.EXECUTOR,
              "signer",
              Role.EXECUTOR,
              "host",
              Role.SYSTEM));
  private static final Digest SPACE = KernelRecord.DEFAULT_SPACE;

  final Rules rules;
  final List<KernelRecord> log = new ArrayList<>();
  final History history;
  private final Random random;
  private final Deque<Proposal> approvedProposals = new ArrayDeque<>();

  RandomHistory(long seed, int size) {
    random = new Random(Digest.sha256("seed " + seed).getWord(0));
    Rules.Builder builder = Rules.baselineBuilder().admin("user").pin("signer", KEY.getPublicKey());
    ACTORS.forEach(builder::actor);
    JsonObject.Builder json =
        (sampleOneIn(5) ? builder.reaffirmer("agent") : builder)
            .build().toJson().toBuilder()
                .put("selection_requires_approval", sampleOneIn(5))
                .put("reject_compromised_continuation", sampleOneIn(4))
                .put("selection_requires_evaluation", !sampleOneIn(3))
                .put("min_binding", sampleOneIn(6) ? "manifest" : "reported");
    rules =
        Rules.fromJson(
            (sampleOneIn(2) ? json.put("evidence_thresholds", JsonObject.EMPTY) : json).build());
    history = new History(rules, SpecVersion.CURRENT);
    while (history.size() < size) {
      KernelRecord record =
          maybeCorruptRecord(
              history
                  .draftRecord(
                      mutateProposal(
                          approvedProposals.isEmpty()
                              ? generateProposal()
                              : approvedProposals.remove()))
                  .getRecord());
      PrevalidatedRecord prevalidated = PrevalidatedRecord.of(record);
      Rejection rejection = history.validateRecord(prevalidated);
      Verdict verdict = rejection == null ? Verdict.ACCEPT : Verdict.reject(rejection.reason());
      log.addAll(
          List.of(
              record,
              verdict.createRecord(record, sampleOneIn(20) ? "another verifier" : Verdict.AUTHOR)));
      history.appendRecord(prevalidated, verdict, log.getLast().id());
    }
  }

  /** A modification of a history after its verdicts were computed. */
  enum Tampering {
    FORGED_VERDICT,
    DAMAGED_VERDICT,
    DAMAGED_RECORD,
    DAMAGED_RECORD_WITH_ITS_OLD_VERDICT,
    FOREIGN_RECORD,
    STALE_ID,
    DROPPED,
    REPEATED,
    SWAPPED,
    TRUNCATED,
    OLDER_SPECIFICATION
  }

  /** Returns the records and verdicts, with one modification. */
  private List<KernelRecord> applyTampering(Tampering tampering) {
    var records = new ArrayList<>(log);
    int recordIndex = 2 * random.nextInt(log.size() / 2);
    int recordOrVerdictIndex = recordIndex + random.nextInt(2);
    KernelRecord record = records.get(recordIndex);
    switch (tampering) {
      case FORGED_VERDICT ->
          records.set(
              recordIndex + 1,
              (sampleOneIn(4) ? Verdict.ACCEPT : Verdict.reject(chooseRandom(ReasonCode.values())))
                  .createRecord(record, Verdict.AUTHOR));
      case DAMAGED_VERDICT ->
          records.set(
              recordIndex + 1, maybeRelocateRecord(corruptRecord(records.get(recordIndex + 1))));
      case DAMAGED_RECORD -> records.set(recordIndex, corruptRecord(record));
      case DAMAGED_RECORD_WITH_ITS_OLD_VERDICT -> {
        records.set(recordIndex, maybeRelocateRecord(corruptRecord(record)));
        records.set(
            recordIndex + 1,
            Verdict.decode(log.get(recordIndex + 1).data())
                .createRecord(records.get(recordIndex), Verdict.AUTHOR));
      }
      case FOREIGN_RECORD -> {
        records.set(
            recordIndex,
            relocateRecord(record, Digest.ZERO, record.thread(), record.time()).withComputedId());
        KernelRecord verdict =
            Verdict.reject(chooseRandom(ReasonCode.INVALID_PAYLOAD, ReasonCode.REF_CROSS_SPACE))
                .createRecord(records.get(recordIndex), Verdict.AUTHOR);
        records.set(
            recordIndex + 1,
            relocateRecord(
                    verdict, chooseRandom(SPACE, Digest.ZERO), verdict.thread(), verdict.time())
                .withComputedId());
      }
      case STALE_ID ->
          records.set(
              recordOrVerdictIndex,
              relocateRecord(
                  log.get(recordOrVerdictIndex),
                  SPACE,
                  chooseAnyId(),
                  log.get(recordOrVerdictIndex).time()));
      case DROPPED -> records.remove(recordOrVerdictIndex);
      case REPEATED -> records.add(recordOrVerdictIndex, records.get(recordOrVerdictIndex));
      case SWAPPED ->
          Collections.swap(records, recordOrVerdictIndex, random.nextInt(records.size()));
      case TRUNCATED -> records.subList(recordOrVerdictIndex, records.size()).clear();
      case OLDER_SPECIFICATION -> {}
    }
    return records;
  }

  byte[] encodeReceipt() {
    return encodeReceipt(log, SpecVersion.CURRENT);
  }

  byte[] encodeReceipt(Tampering tampering) {
    return encodeReceipt(
        applyTampering(tampering),
        tampering == Tampering.OLDER_SPECIFICATION ? SpecVersion.V0_3 : SpecVersion.CURRENT);
  }

  private byte[] encodeReceipt(List<KernelRecord> records, SpecVersion spec) {
    var metadata = new ReceiptMetadata(spec, rules, List.of());
    var out = new JsonWriter();
    metadata.writePrefix(out);
    for (int i = 0; i < records.size(); i++) {
      WireFormat.write(records.get(i), i == 0 ? out : out.writeAscii(','));
    }
    metadata.writeSuffix(out);
    return out.toBytes();
  }

  private boolean sampleOneIn(int oneIn) {
    return random.nextInt(oneIn) == 0;
  }

  @SafeVarargs
  private <T> T chooseRandom(T... values) {
    return values[random.nextInt(values.length)];
  }

  private Digest chooseAnyId() {
    return log.isEmpty() || sampleOneIn(8)
        ? Digest.sha256("nothing")
        : log.get(random.nextInt(log.size())).id();
  }

  private Digest chooseRecordId(Predicate<RecordRow> predicate) {
    List<RecordRow> rows = history.filterRows(predicate);
    return rows.isEmpty() || sampleOneIn(15)
        ? chooseAnyId()
        : rows.get(rows.size() - 1 - random.nextInt(Math.min(rows.size(), 4))).getId();
  }

  private Digest chooseRecordId(Kind kind) {
    return chooseRecordId(row -> row.isAccepted(kind));
  }

  private Digest chooseOpenRecordId(Kind kind) {
    return chooseRecordId(row -> row.isAccepted(kind) && row.isOpen());
  }

  private Long generateExpiry() {
    return sampleOneIn(4) ? Long.valueOf(history.getNextTime() + random.nextInt(30)) : null;
  }

  private List<Artifact> generateArtifacts() {
    var validArtifact =
        new Artifact("sha256-bytes", chooseRandom("aa", "bb").repeat(32), chooseRandom(null, "é"));
    return sampleOneIn(12)
        ? chooseRandom(
            List.of(validArtifact, validArtifact), List.of(new Artifact("Bad", "aa", null)))
        : List.of(validArtifact);
  }

  private Proposal generateProposal() {
    String agent = sampleOneIn(6) ? "bot" : "agent";
    String tool = chooseRandom("read", "write");
    Digest scope = sampleOneIn(25) ? Digest.ZERO : SPACE;
    return switch (random.nextInt(24)) {
      case 0 ->
          Proposal.of(
              "user",
              new Request(
                  "do", scope, List.of(), sampleOneIn(3) ? chooseRecordId(Kind.REQUEST) : null));
      case 1 ->
          maybeAddReplacesRef(
              Proposal.of(
                  "host",
                  new Capability(
                      agent,
                      tool,
                      scope,
                      chooseRandom(
                          Capability.Mode.AUTO,
                          Capability.Mode.AUTO,
                          Capability.Mode.ASK,
                          Capability.Mode.ASK,
                          Capability.Mode.DENY),
                      generateExpiry())));
      case 2 ->
          maybeAddReplacesRef(
              Proposal.of(
                  "user",
                  new Approval(
                      sampleOneIn(8) ? Digest.ZERO : null,
                      sampleOneIn(8) ? null : tool,
                      scope,
                      chooseRandom(agent, null),
                      generateExpiry())));
      case 3, 4, 5, 6 ->
          generateAction(
              agent,
              new Action(
                  chooseOpenRecordId(Kind.REQUEST),
                  tool,
                  scope,
                  sampleOneIn(4) ? Action.Mode.EXTERNAL : Action.Mode.INTERNAL,
                  Json.parse(chooseRandom("{}", "[1.5,\"é\\n\"]", "null"))));
      case 7, 8 ->
          Proposal.of(
                  chooseRandom("tool", "signer"),
                  new Result(
                      chooseOpenRecordId(Kind.ACTION),
                      chooseRandom(Result.Status.values()),
                      "out",
                      sampleOneIn(2) ? generateArtifacts() : null))
              .withSchema(
                  chooseRandom(
                      Schema.RESULT,
                      Schema.RESULT,
                      Schema.EXTERNAL_RECEIPT,
                      Schema.EFFECT_CONFIRMATION));
      case 9 ->
          Proposal.of(
              agent,
              new Response(
                  chooseOpenRecordId(Kind.REQUEST), "said", random.nextInt(2), sampleOneIn(4)));
      case 10 ->
          Proposal.of(
              "user",
              new Refusal(
                  chooseRecordId(chooseRandom(Kind.ACTION, Kind.REQUEST, Kind.RESULT)),
                  chooseRandom(Refusal.Target.values()),
                  chooseRandom(null, ReasonCode.REFUSED)));
      case 11 ->
          sampleOneIn(2)
              ? Proposal.of(
                  agent,
                  new Usage(
                      "agent",
                      chooseAnyId(),
                      chooseRecordId(Kind.RESULT),
                      "input",
                      chooseRandom(Usage.Outcome.values())))
              : maybeAddReplacesRef(
                  Proposal.of(
                          agent,
                          new Summary(
                              chooseRandom(Summary.Type.LESSON, Summary.Type.PATTERN),
                              SPACE,
                              scope,
                              Bytes.copyOf(new byte[] {1, -1})))
                      .withRefs(Ref.use(chooseAnyId())));
      case 12 ->
          maybeAddReplacesRef(
              Proposal.of(
                  agent,
                  new Plan(
                      chooseOpenRecordId(Kind.REQUEST),
                      List.of(
                          generateTask("a", sampleOneIn(6) ? "b" : null),
                          generateTask(
                              sampleOneIn(10) ? "a" : "b", chooseRandom("a", "a", null, "c"))),
                      chooseRandom(Plan.Status.values()))));
      case 13 ->
          Proposal.of(
              chooseRandom("user", "user", agent),
              new Retraction(
                  sampleOneIn(2)
                      ? chooseAnyId()
                      : chooseRecordId(
                          chooseRandom(
                              Kind.EVALUATION, Kind.REQUIREMENT, Kind.CAPABILITY, Kind.APPROVAL)),
                  "wrong"));
      case 14 ->
          Proposal.of(
                  "user",
                  new Requirement(
                      chooseRandom("a", "b", "c", ""),
                      "must",
                      !sampleOneIn(4),
                      null,
                      sampleOneIn(8)
                          ? Requirement.Provenance.DERIVED
                          : Requirement.Provenance.USER_AUTHORED))
              .withRefs(Ref.cause(chooseRecordId(Kind.REQUEST)));
      case 15, 16, 17 -> generateCandidate(agent);
      case 18, 19, 20 -> generateEvaluation();
      default -> generateSelection(agent);
    };
  }

  private Plan.Task generateTask(String id, String dependsOn) {
    return (dependsOn == null ? Plan.Task.of(id, "work") : Plan.Task.of(id, "work", dependsOn))
        .withStatus(
            chooseRandom(Plan.TaskStatus.values()),
            sampleOneIn(4) ? chooseRecordId(Kind.RESULT) : null);
  }

  private Proposal maybeAddReplacesRef(Proposal proposal) {
    return sampleOneIn(3)
        ? proposal.withRefs(Ref.replace(chooseRecordId(proposal.getSchema().getKind())))
        : proposal;
  }

  private Proposal generateAction(String agent, Action action) {
    Proposal proposal = Proposal.of(agent, action);
    return sampleOneIn(4)
        ? generateApproval(proposal, action.computeApprovalSubject(agent))
        : sampleOneIn(2) ? proposal.withRefs(Ref.require(chooseRecordId(Kind.APPROVAL))) : proposal;
  }

  /** Returns an exact approval, and queues one or two attempts to use it. */
  private Proposal generateApproval(Proposal subject, Digest hash) {
    Proposal approval =
        Proposal.of(
            "user",
            new Approval(
                hash,
                null,
                SPACE,
                sampleOneIn(10) ? "bot" : subject.getAuthor(),
                sampleOneIn(4) ? Long.valueOf(history.getNextTime() + 2) : null));
    approvedProposals.addAll(
        Collections.nCopies(
            chooseRandom(1, 2),
            subject.withRefs(Ref.require(history.draftRecord(approval).getRecord().id()))));
    return approval;
  }

  private Proposal generateCandidate(String agent) {
    SourceTree plain = SourceTree.reported("a".repeat(sampleOneIn(25) ? 39 : 40));
    SourceTree tree = sampleOneIn(2) ? plain.withManifest(SPACE) : plain;
    RecordRow anchor = history.findRow(chooseRecordId(Kind.SELECTION));
    if (anchor != null && anchor.isAccepted(Kind.SELECTION) && !sampleOneIn(3)) {
      Digest parent =
          anchor.winners().isEmpty() || sampleOneIn(8)
              ? chooseRecordId(Kind.CANDIDATE)
              : anchor.winners().getFirst().getId();
      return Proposal.of(
              agent,
              new Candidate(tree, Candidate.Basis.CONTINUATION, parent, null, generateArtifacts()))
          .withRefs(Ref.cause(anchor.getId()));
    }
    return sampleOneIn(2)
        ? Proposal.of(
            agent, new Candidate(tree, Candidate.Basis.ROOT, null, "note", generateArtifacts()))
        : Proposal.of(agent, new Candidate(tree, Candidate.Basis.DERIVATION, null, null, null))
            .withRefs(
                Ref.cause(chooseRecordId(Kind.CANDIDATE)),
                Ref.cause(chooseRecordId(chooseRandom(Kind.CANDIDATE, Kind.EVALUATION))));
  }

  private Proposal generateEvaluation() {
    var decider =
        new Evaluation.Decider(
            sampleOneIn(20) ? "" : "ci", null, sampleOneIn(5) ? null : SPACE, SPACE);
    Evaluation.ExtendedDetails details =
        sampleOneIn(3)
            ? null
            : new Evaluation.ExtendedDetails(
                decider,
                chooseRandom(Evaluation.Basis.values()),
                sampleOneIn(6) ? List.of() : generateArtifacts(),
                sampleOneIn(4) ? List.of() : List.of(chooseRecordId(Kind.REQUIREMENT)));
    Grade grade =
        chooseRandom(
            Grade.PASSED,
            Grade.PASSED,
            new Grade.Score(-15, 1),
            details == null ? Grade.FAILED : Grade.Categorical.NOT_RUN);
    Proposal proposal =
        Proposal.of(
            chooseRandom("tool", "signer", "agent"),
            new Evaluation(chooseRecordId(Kind.CANDIDATE), "tests", null, grade, details));
    return details != null && sampleOneIn(3)
        ? proposal.withSchema(Schema.ATTESTED_EVALUATION)
        : proposal;
  }

  private Proposal generateSelection(String agent) {
    RecordRow evaluation = history.findRow(chooseRecordId(Kind.EVALUATION));
    Digest winner =
        evaluation != null && evaluation.isAccepted(Kind.EVALUATION)
            ? evaluation.getSubject().getId()
            : chooseRecordId(Kind.CANDIDATE);
    List<Digest> considered =
        sampleOneIn(2) ? List.of(winner) : List.of(chooseRecordId(Kind.CANDIDATE), winner);
    var selection =
        new Selection(
            sampleOneIn(8) ? "other" : "best",
            considered,
            sampleOneIn(8) ? null : sampleOneIn(6) ? considered : List.of(winner),
            null);
    Digest replaced =
        sampleOneIn(2)
            ? chooseRecordId(
                sampleOneIn(2)
                    ? row -> row.isAccepted(Kind.SELECTION)
                    : history.standing()::isUnsound)
            : null;
    Proposal proposal =
        Proposal.of(agent, selection)
            .withRefs(
                evaluation == null || sampleOneIn(8)
                    ? List.of()
                    : List.of(Ref.use(evaluation.getId())))
            .withRefs(replaced == null ? List.of() : List.of(Ref.replace(replaced)));
    return rules.requiresSelectionApproval() && !sampleOneIn(5)
        ? generateApproval(proposal, selection.computeApprovalSubject(agent, replaced))
        : proposal;
  }

  private Proposal mutateProposal(Proposal proposal) {
    Proposal signed =
        proposal.signedWith(proposal.getAuthor().equals("signer") != sampleOneIn(30) ? KEY : null);
    return switch (random.nextInt(50)) {
      case 0 -> signed.inThread(Digest.ZERO);
      case 1, 2, 3 -> signed.withRefs(new Ref(chooseRandom(Ref.Type.values()), chooseAnyId()));
      case 4 ->
          Proposal.of(chooseRandom("stranger", "tool", "host"), signed.getPayload())
              .withSchema(signed.getSchema())
              .withRefs(signed.getRefs());
      default -> signed;
    };
  }

  private KernelRecord maybeCorruptRecord(KernelRecord record) {
    return sampleOneIn(12) ? corruptRecord(record) : record;
  }

  /** Returns the record, sometimes with a different space, thread or time. */
  private KernelRecord maybeRelocateRecord(KernelRecord record) {
    return relocateRecord(
            record,
            sampleOneIn(8) ? Digest.ZERO : record.space(),
            sampleOneIn(8) ? Digest.ZERO : record.thread(),
            record.time() + (sampleOneIn(8) ? 1 : 0))
        .withComputedId();
  }

  /** Keeps the record's id, which then no longer matches its content. */
  private static KernelRecord relocateRecord(
      KernelRecord record, Digest space, Digest thread, long time) {
    return new KernelRecord(
        record.id(),
        space,
        thread,
        time,
        record.author(),
        record.kind(),
        record.schema(),
        record.data(),
        record.refs(),
        record.evidence());
  }

  private KernelRecord corruptRecord(KernelRecord record) {
    int field = random.nextInt(8);
    String text = new String(record.data().toArray(), UTF_8);
    String data =
        field < 3
            ? chooseRandom(
                text + " ",
                text.replaceFirst("\"\\w+\":null,", ""),
                text.replace("{", "{\"a\":1,"),
                text.replace(":\"Auto\"", ":{\"Auto\":null}"),
                "not json",
                text.replace("}", ",\"z\":1e20}"))
            : text;
    List<Ref> refs =
        field == 3
            ? record.refs().reversed()
            : field == 4 && !record.refs().isEmpty()
                ? record.refs().subList(1, record.refs().size())
                : record.refs();
    Digest schema =
        field == 5
            ? chooseRandom(Digest.ZERO, chooseRandom(Schema.values()).getId())
            : record.schema();
    Author author =
        field == 6
            ? new Author(
                record.author().id(), chooseRandom(Role.values()), record.author().signature())
            : record.author();
    return new KernelRecord(
            Digest.ZERO,
            record.space(),
            record.thread(),
            record.time(),
            author,
            record.kind(),
            schema,
            Bytes.copyOf(data.getBytes(UTF_8)),
            refs,
            field == 7 ? chooseRandom(Evidence.values()) : record.evidence())
        .withComputedId();
  }
}
