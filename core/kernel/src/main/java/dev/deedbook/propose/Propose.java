package dev.deedbook.propose;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.payload.Action;
import dev.deedbook.payload.Approval;
import dev.deedbook.payload.Artifact;
import dev.deedbook.payload.Capability;
import dev.deedbook.payload.Grade;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Plan;
import dev.deedbook.payload.Refusal;
import dev.deedbook.payload.Request;
import dev.deedbook.payload.Response;
import dev.deedbook.payload.Result;
import dev.deedbook.payload.Retraction;
import dev.deedbook.payload.Selection;
import dev.deedbook.payload.SourceTree;
import dev.deedbook.payload.Summary;
import dev.deedbook.payload.Usage;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.ReasonCode;
import dev.deedbook.record.Ref;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;

/**
 * Factories for each kind of record, as in {@code Propose.request("Fix the bug").by("user")}.
 *
 * <p>Requests, capabilities and actions use the default scope. For another scope, an expiry or
 * attachments, pass the payload itself to {@link Proposal#of}. {@link Proposal} also sets a thread,
 * a signing key and further references.
 */
public final class Propose {
  private static final Digest SCOPE = KernelRecord.DEFAULT_SPACE;

  private Propose() {}

  private static Draft of(Payload payload, List<Ref> refs) {
    return author -> Proposal.of(author, payload).withRefs(refs);
  }

  private static Draft of(Payload payload) {
    return of(payload, List.of());
  }

  public static Draft request(String objective) {
    return of(Request.of(objective));
  }

  /** A request that delegates part of {@code parent}. */
  public static Draft subRequest(Digest parent, String objective) {
    return of(new Request(objective, SCOPE, List.of(), parent));
  }

  public static RequirementDraft requirement(Digest request, String key, String description) {
    return new RequirementDraft(request, key, description);
  }

  public static Draft capability(String actor, String actionClass, Capability.Mode mode) {
    return of(new Capability(actor, actionClass, SCOPE, mode, null));
  }

  /** Approves every action of a class by an actor. */
  public static Draft approval(String actor, String actionClass) {
    return of(new Approval(null, actionClass, SCOPE, actor, null));
  }

  /**
   * Approves exactly one proposed action or selection, once. The proposal must then Require the
   * approval.
   */
  public static Draft approval(Proposal proposed) {
    if (proposed.getPayload() instanceof Action action) {
      return of(
          new Approval(
              action.computeApprovalSubject(proposed.getAuthor()),
              null,
              action.scope(),
              proposed.getAuthor(),
              null));
    }
    if (proposed.getPayload() instanceof Selection selection) {
      Digest replaced =
          proposed.getRefs().stream()
              .filter(ref -> ref.type() == Ref.Type.REPLACE)
              .map(Ref::target)
              .findFirst()
              .orElse(null);
      return of(
          new Approval(
              selection.computeApprovalSubject(proposed.getAuthor(), replaced),
              null,
              SCOPE,
              proposed.getAuthor(),
              null));
    }
    throw new IllegalArgumentException("only an action or a selection can be approved");
  }

  /** An internal action. Its reference to the active capability is added at commit. */
  public static Draft action(Digest request, String actionClass, Json params) {
    return of(new Action(request, actionClass, SCOPE, Action.Mode.INTERNAL, params));
  }

  public static Draft result(
      Digest action, Result.Status status, String output, Artifact... artifacts) {
    return of(
        new Result(
            action,
            status,
            output,
            artifacts.length == 0 ? null : sortDistinct(List.of(artifacts))));
  }

  /** A reply. Turns count from 0; see {@link RecordRow#getNextTurn}. */
  public static Draft response(Digest request, long turn, String content) {
    return of(new Response(request, content, turn, false));
  }

  /** The reply that closes its request. */
  public static Draft finalResponse(Digest request, long turn, String content) {
    return of(new Response(request, content, turn, true));
  }

  public static Draft refusal(Refusal.Target kind, Digest target) {
    return of(new Refusal(target, kind, ReasonCode.REFUSED));
  }

  /** A conclusion about a topic, drawn from the records in {@code sources}. */
  public static Draft summary(Summary.Type type, String topic, String claim, List<Digest> sources) {
    return of(
        new Summary(type, Digest.sha256(topic), SCOPE, Bytes.copyOf(JsonWriter.encodeUtf8(claim))),
        sources.stream().map(Ref::use).toList());
  }

  public static Draft usage(Digest used, Digest consumer, String role, Usage.Outcome outcome) {
    return author -> Proposal.of(author, new Usage(author, used, consumer, role, outcome));
  }

  /** A plan, whose status follows from its tasks. */
  public static Draft plan(Digest request, Plan.Task... tasks) {
    return of(new Plan(request, List.of(tasks), Plan.deriveStatus(List.of(tasks))));
  }

  public static Draft retraction(Digest target, String reason) {
    return of(new Retraction(target, reason));
  }

  public static CandidateDraft candidate(SourceTree source) {
    return new CandidateDraft(source);
  }

  public static EvaluationDraft evaluation(Digest candidate, String criterion, Grade grade) {
    return new EvaluationDraft(candidate, criterion, grade);
  }

  public static SelectionDraft selection(String objective, List<Digest> considered) {
    return new SelectionDraft(objective, considered);
  }

  static <T extends Comparable<T>> List<T> sortDistinct(Collection<T> items) {
    return List.copyOf(new TreeSet<>(items));
  }
}
