package dev.deedbook.capture;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.entry.Timestamps;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonObject;
import dev.deedbook.payload.Action;
import dev.deedbook.payload.Approval;
import dev.deedbook.payload.Result;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A policy decision, stored as an Action with the request and a Result with the effect.
 *
 * @param agent the id of the actor that makes the call
 * @param call the exact Action that the policy evaluated
 * @param isRedacted whether the policy evaluated a secret that is redacted in the stored call
 * @param isInteractive whether the call was classified as accepting input that fires no hook
 * @param approvalPolicies the elements of {@code policies} that require approval; empty unless the
 *     call is held, and in ledgers that predate the member
 * @param bundleHash the hash of the policy's files, or null if they failed to load
 * @param deadline the approval deadline, or null if the call is not held
 */
public record PolicyDecision(
    String agent,
    Action call,
    boolean isRedacted,
    boolean isInteractive,
    AuthorizationResult.Effect effect,
    List<String> policies,
    List<String> approvalPolicies,
    @Nullable Digest bundleHash,
    @Nullable Instant deadline) {
  public static final String ACTION_CLASS = "policy.decide";

  /** The member of a call's content that stores the parsed call that the policy evaluated. */
  public static final String PARSED_CALL_MEMBER = "parsed";

  /**
   * Decodes a decision from the payloads of its Action and its Result.
   *
   * @throws JsonException if the payloads do not encode a decision
   */
  public static PolicyDecision read(Action decisionAction, Result result) {
    Json params = decisionAction.params();
    Json output = Json.parse(result.output());
    String bundle = output.get("bundle").asTextOrNull();
    String deadline = output.get("until").asTextOrNull();
    return new PolicyDecision(
        params.get("agent").asText(),
        new Action(
            decisionAction.request(),
            params.get("tool").asText(),
            decisionAction.scope(),
            decisionAction.mode(),
            Json.newObject().put("content", params.get("content").asText()).build()),
        params.get("redacted").equals(Json.TRUE),
        params.get("interactive").equals(Json.TRUE),
        JsonEnum.parse(AuthorizationResult.Effect.values(), output.get("decision").asText()),
        output.get("policies").asList(Json::asText),
        output.get("held_by").isNull() ? List.of() : output.get("held_by").asList(Json::asText),
        bundle == null ? null : Digest.fromHex(bundle),
        deadline == null ? null : Timestamps.parse(deadline));
  }

  Action toAction() {
    JsonObject params =
        call.params().asObject().toBuilder()
            .put("agent", agent)
            .put("tool", call.actionClass())
            .putIfPresent("redacted", isRedacted ? Json.TRUE : null)
            .putIfPresent("interactive", isInteractive ? Json.TRUE : null)
            .build();
    return new Action(call.request(), ACTION_CLASS, call.scope(), call.mode(), params);
  }

  Result toResult(Digest decisionAction) {
    JsonObject output =
        Json.newObject()
            .put("decision", effect)
            .putIfPresent(
                "held_by",
                approvalPolicies.isEmpty() ? null : Json.arrayOf(approvalPolicies, Json::of))
            .put("policies", Json.arrayOf(policies, Json::of))
            .put("bundle", bundleHash == null ? null : bundleHash.hex())
            .putIfPresent("until", deadline == null ? null : Timestamps.format(deadline))
            .build();
    return new Result(decisionAction, Result.Status.SUCCESS, output.toString(), null);
  }

  /** The ids to show to a user: for a hold, only those that require approval. */
  public List<String> getReportedPolicyIds() {
    return approvalPolicies.isEmpty() ? policies : approvalPolicies;
  }

  /** Returns the agent's name as it appears in policies. */
  public String getProgram() {
    return CaptureActors.stripPrefix(agent);
  }

  /** Creates the Approval that covers exactly this call. */
  public Approval createApproval() {
    return new Approval(call.computeApprovalSubject(agent), null, call.scope(), agent, null);
  }
}
