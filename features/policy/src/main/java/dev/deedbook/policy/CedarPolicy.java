package dev.deedbook.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.cedarpolicy.BasicAuthorizationEngine;
import com.cedarpolicy.model.AuthorizationRequest;
import com.cedarpolicy.model.AuthorizationResponse;
import com.cedarpolicy.model.AuthorizationSuccessResponse;
import com.cedarpolicy.model.entity.Entity;
import com.cedarpolicy.model.exception.AuthException;
import com.cedarpolicy.model.exception.InternalException;
import com.cedarpolicy.model.policy.PolicySet;
import com.cedarpolicy.value.CedarList;
import com.cedarpolicy.value.CedarMap;
import com.cedarpolicy.value.EntityTypeName;
import com.cedarpolicy.value.EntityUID;
import com.cedarpolicy.value.PrimBool;
import com.cedarpolicy.value.PrimLong;
import com.cedarpolicy.value.PrimString;
import com.cedarpolicy.value.Value;
import dev.deedbook.capture.AuthorizationResult;
import dev.deedbook.capture.Policy;
import dev.deedbook.capture.PolicyDecision;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.entry.Content;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.ToolCall;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonReader;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.toolcall.ProjectLocator;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates each call with Cedar. The principal is {@code Agent::"NAME"}, the action {@code
 * Action::"call"} and the resource {@code Tool::"NAME"}; the context has {@code tool}, {@code
 * input} and {@code cwd}, and the members of {@link ParsedCall} if a policy uses one. Cedar skips a
 * policy whose evaluation fails, which would disable a forbid, so here any failure denies the call.
 */
public final class CedarPolicy implements Policy {
  /** Bounds memory use, since Cedar can allocate a kilobyte per value. */
  private static final int ARGUMENT_VALUES_MAX = 50_000;

  static final String APPROVAL_ANNOTATION = "approval";
  static final String INTERACTIVE_ANNOTATION = "interactive";

  private final JsonObject files;
  private final Map<String, com.cedarpolicy.model.policy.Policy> policiesById = new TreeMap<>();
  private final Set<String> approvalPermitIds = new HashSet<>();
  private final Set<String> interactivePermitIds = new HashSet<>();
  private final Map<String, PublicKey> approvers;
  private final Map<String, Json> syntaxTreesById = new TreeMap<>();
  private final PolicySet policySet;
  private final boolean usesParsedCall;

  /**
   * Loads the files that {@link PolicyFiles} read or a ledger stored.
   *
   * @throws LedgerException if {@code files} is not a valid policy
   */
  public CedarPolicy(JsonObject files, UserDirectories home) throws IOException {
    this.files = files;
    CedarLibrary.loadNativeLibrary(home);
    approvers = PolicyFiles.parseApprovers(files);
    for (int i = 0; i < files.size(); i++) {
      if (!PolicyFiles.isApproverFile(files.getName(i))) {
        addPolicies(files.getName(i), files.getValue(i).asText());
      }
    }
    if (policiesById.isEmpty()) {
      throw LedgerException.createRefused(
          "no policy was found. Write one in a file whose name ends in "
              + PolicyFiles.POLICY_SUFFIX);
    }
    policySet = new PolicySet(Set.copyOf(policiesById.values()));
    usesParsedCall = syntaxTreesById.values().stream().anyMatch(PolicyLinter::usesParsedCall);
  }

  private void addPolicies(String file, String text) throws LedgerException {
    try {
      PolicySet parsed = PolicySet.parsePolicies(text);
      if (parsed.getNumTemplates() > 0) {
        throw LedgerException.createRefused(
            file + " contains a policy template, which is not supported");
      }
      for (com.cedarpolicy.model.policy.Policy policy : parsed.policies) {
        Json policyJson =
            new JsonReader(policy.toJson().getBytes(UTF_8)).withTolerantDialect().readDocument();
        // Cedar numbers the policies of a text from "policy0".
        String id =
            requireNonNullElse(
                policyJson.get("annotations").get("id").asTextOrNull(),
                file + "#" + (Integer.parseInt(policy.getID().replace("policy", "")) + 1));
        String error =
            policiesById.containsKey(id)
                ? "another policy has this id"
                : PolicyLinter.findError(policyJson);
        if (error != null) {
          throw LedgerException.createRefused(id + ": " + error);
        }
        syntaxTreesById.put(id, policyJson);
        policiesById.put(id, new com.cedarpolicy.model.policy.Policy(policy.getSource(), id));
        if (policyJson.get("annotations") instanceof JsonObject annotations
            && annotations.findMember(APPROVAL_ANNOTATION) != null) {
          approvalPermitIds.add(id);
        }
        if (policyJson.get("annotations") instanceof JsonObject annotations
            && annotations.findMember(INTERACTIVE_ANNOTATION) != null) {
          interactivePermitIds.add(id);
        }
      }
    } catch (InternalException e) {
      throw LedgerException.createRefused(
          file + ": " + String.join("; ", e.getErrors()).replace("Internal JNI Error: ", ""));
    }
  }

  public Set<String> getPolicyIds() {
    return Collections.unmodifiableSet(policiesById.keySet());
  }

  /** Whether any policy has the {@code @approval} annotation. */
  public boolean hasApprovalPermit() {
    return !approvalPermitIds.isEmpty();
  }

  /** The key of each approver, by actor. */
  public Map<String, PublicKey> getApprovers() {
    return Collections.unmodifiableMap(approvers);
  }

  @Override
  public JsonObject files() {
    return files;
  }

  @Override
  public boolean isAuthorizedApprover(String actor, PublicKey key) {
    return key.equals(approvers.get(actor));
  }

  @Override
  public boolean permitsInteractive(List<String> policyIds) {
    return policyIds.stream().anyMatch(interactivePermitIds::contains);
  }

  /**
   * Lists the conditions that no call can satisfy. They do not prevent loading, since stored
   * policies must keep their meaning.
   *
   * @param isRecordedTool whether a call of a tool with exactly this name has been recorded
   */
  public List<String> findUnmatchableConditions(Predicate<String> isRecordedTool) {
    return UnmatchableConditionFinder.findAll(syntaxTreesById, isRecordedTool);
  }

  /** Evaluates a recorded call as if it were made now, with the current parser. */
  public AuthorizationResult decide(String agent, String tool, Content storedContent) {
    JsonSpan content = JsonSpan.of(storedContent.getText());
    String workingDirectory = content.get("cwd").textOrNull();
    String project =
        content.get(PolicyDecision.PARSED_CALL_MEMBER).get(ParsedCall.PROJECT_MEMBER).textOrNull();
    return evaluateCall(
        agent,
        tool,
        content.get("input"),
        workingDirectory,
        parseIfUsed(
            agent,
            tool,
            content.get("input"),
            workingDirectory,
            project == null && usesParsedCall
                ? ProjectLocator.findProjectDirectory(workingDirectory)
                : project));
  }

  /** Evaluates a recorded call with the parsed call that was stored with it. */
  AuthorizationResult recomputeDecision(String agent, String tool, Content storedContent) {
    JsonSpan content = JsonSpan.of(storedContent.getText());
    return evaluateCall(
        agent,
        tool,
        content.get("input"),
        content.get("cwd").textOrNull(),
        usesParsedCall
                && content.get(PolicyDecision.PARSED_CALL_MEMBER).toJson()
                    instanceof JsonObject parsedCall
            ? parsedCall
            : null);
  }

  @Override
  public @Nullable JsonObject parseCall(ToolCall call) {
    return parseIfUsed(
        call.origin().program(),
        call.tool(),
        call.input(),
        call.workingDirectory(),
        call.projectDirectory());
  }

  private @Nullable JsonObject parseIfUsed(
      String agent,
      String tool,
      JsonSpan input,
      @Nullable String workingDirectory,
      @Nullable String projectDirectory) {
    return usesParsedCall && input.estimateValueCount() <= ARGUMENT_VALUES_MAX
        ? ParsedCall.parse(agent, tool, input.toJson(), workingDirectory, projectDirectory).toJson()
        : null;
  }

  @Override
  public AuthorizationResult authorizeCall(
      String agent, String tool, JsonSpan input, @Nullable String workingDirectory) {
    return evaluateCall(
        agent,
        tool,
        input,
        workingDirectory,
        parseIfUsed(agent, tool, input, workingDirectory, null));
  }

  @Override
  public AuthorizationResult authorizeParsedCall(
      String agent, ToolCall call, @Nullable JsonObject parsedCall) {
    return evaluateCall(agent, call.tool(), call.input(), call.workingDirectory(), parsedCall);
  }

  private AuthorizationResult evaluateCall(
      String agent,
      String tool,
      JsonSpan input,
      @Nullable String workingDirectory,
      @Nullable JsonObject parsedCall) {
    int valueCount =
        input.estimateValueCount()
            + (parsedCall == null ? 0 : JsonSpan.of(parsedCall).estimateValueCount());
    if (valueCount > ARGUMENT_VALUES_MAX) {
      return createErrorRuling(
          List.of(),
          "the arguments have " + valueCount + " values, but the limit is " + ARGUMENT_VALUES_MAX);
    }
    try {
      Json arguments = input.toStrictJson();
      var context = new HashMap<String, Value>();
      for (int index = 0; parsedCall != null && index < parsedCall.size(); index++) {
        context.put(parsedCall.getName(index), toCedarValue(parsedCall.getValue(index)));
      }
      context.putAll(
          Map.of(
              "tool", new PrimString(tool),
              "cwd", new PrimString(requireNonNullElse(workingDirectory, "")),
              "input",
                  toCedarValue(
                      arguments instanceof JsonObject
                          ? arguments
                          : Json.newObject().put("value", arguments).build())));
      AuthorizationResponse response =
          new BasicAuthorizationEngine()
              .isAuthorized(
                  new AuthorizationRequest(
                      createEntityUid("Agent", agent),
                      createEntityUid("Action", "call"),
                      createEntityUid("Tool", tool),
                      context),
                  policySet,
                  Set.<Entity>of());
      return response.success.isPresent()
          ? toRuling(response.success.get())
          : createErrorRuling(List.of(), response.errors.orElseThrow().getFirst().message);
    } catch (AuthException | RuntimeException e) {
      return createErrorRuling(
          List.of(), String.valueOf(requireNonNullElse(e.getCause(), e).getMessage()));
    }
  }

  private AuthorizationResult toRuling(AuthorizationSuccessResponse response) {
    List<AuthorizationSuccessResponse.AuthorizationError> errors =
        response.getErrors().stream()
            .sorted(
                Comparator.comparing(AuthorizationSuccessResponse.AuthorizationError::getPolicyId))
            .toList();
    if (!errors.isEmpty()) {
      return createErrorRuling(
          errors.stream()
              .map(AuthorizationSuccessResponse.AuthorizationError::getPolicyId)
              .toList(),
          errors.getFirst().getPolicyId() + ": " + errors.getFirst().getError().message);
    }
    List<String> determiningPolicyIds = response.getReason().stream().sorted().toList();
    if (!response.isAllowed()) {
      return new AuthorizationResult(
          AuthorizationResult.Effect.DENY,
          determiningPolicyIds,
          determiningPolicyIds.isEmpty()
              ? "No policy permits this call."
              : "The policy " + String.join(", ", determiningPolicyIds) + " forbids this call.");
    }
    List<String> approvalPolicyIds =
        determiningPolicyIds.stream().filter(approvalPermitIds::contains).toList();
    return approvalPolicyIds.isEmpty()
        ? new AuthorizationResult(
            AuthorizationResult.Effect.ALLOW,
            determiningPolicyIds,
            "The policy " + String.join(", ", determiningPolicyIds) + " permits this call.")
        : new AuthorizationResult(
            AuthorizationResult.Effect.HOLD,
            determiningPolicyIds,
            "The policy "
                + String.join(", ", approvalPolicyIds)
                + " requires approval of this call.",
            approvalPolicyIds);
  }

  private static AuthorizationResult createErrorRuling(List<String> policies, String cause) {
    return new AuthorizationResult(
        AuthorizationResult.Effect.DENY, policies, "The policy could not be evaluated: " + cause);
  }

  private static EntityUID createEntityUid(String type, String id) {
    return new EntityUID(EntityTypeName.parse(type).orElseThrow(), id);
  }

  /**
   * Converts JSON to Cedar, which has neither null nor fractions: a null is omitted, and a fraction
   * becomes a string.
   */
  private static Value toCedarValue(Json json) {
    if (json instanceof JsonObject object) {
      var record = new CedarMap();
      for (int i = 0; i < object.size(); i++) {
        if (!object.getValue(i).isNull()) {
          record.put(object.getName(i), toCedarValue(object.getValue(i)));
        }
      }
      return record;
    }
    if (json instanceof Json.Array) {
      return new CedarList(
          json.asList().stream()
              .filter(item -> !item.isNull())
              .map(CedarPolicy::toCedarValue)
              .toList());
    }
    if (json instanceof Json.Integral || json instanceof Json.Decimal) {
      try {
        return new PrimLong(new BigDecimal(json.toString()).longValueExact());
      } catch (ArithmeticException e) {
        return new PrimString(json.toString());
      }
    }
    return json instanceof Json.Text
        ? new PrimString(json.asText())
        : new PrimBool(json.asBoolean());
  }
}
