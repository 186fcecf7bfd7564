package dev.deedbook.api.policy;

import dev.deedbook.agent.Agent;
import dev.deedbook.agents.Agents;
import dev.deedbook.capture.AuthorizationResult;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.ToolCall;
import dev.deedbook.json.Json;
import dev.deedbook.policy.CedarPolicy;
import dev.deedbook.policy.ParsedCall;
import dev.deedbook.shell.ShellDialect;
import dev.deedbook.shell.ShellScript;
import dev.deedbook.toolcall.ProjectLocator;
import java.nio.file.Path;
import java.util.Set;

/** What a policy decides on one shell command, and the parsed call that it is given. */
public record CommandDecision(AuthorizationResult authorization, ParsedCall parsedCall) {
  /** {@code agentName} is a supported agent, or any other principal. */
  static CommandDecision evaluateCommand(
      CedarPolicy policy, String agentName, String command, Path workingDirectory) {
    Agent agent = Agents.findByName(agentName);
    String program = agent == null ? agentName : agent.getProgram();
    String tool =
        switch (program) {
          case "gemini" -> "run_shell_command";
          case "cursor" -> "Shell";
          case "copilot" -> "bash";
          default -> "Bash";
        };
    Json input = Json.newObject().put("command", command).build();
    String directory = workingDirectory.toString();
    var call =
        new ToolCall(
            new AgentEvent.Origin(program, AgentEvent.Identity.of("policy-check"), null, null),
            null,
            tool,
            JsonSpan.of(input),
            directory,
            Set.of(),
            ProjectLocator.findProjectDirectory(directory));
    AuthorizationResult authorization =
        policy.authorizeParsedCall(program, call, policy.parseCall(call));
    boolean isInteractive =
        program.equals("codex") && ShellScript.parse(command, ShellDialect.BASH).isInteractive();
    return new CommandDecision(
        isInteractive ? policy.restrictInteractive(authorization) : authorization,
        ParsedCall.parse(program, tool, input, directory, call.projectDirectory()));
  }

  Json toJson() {
    return Json.newObject()
        .put("decision", authorization.effect())
        .put("policies", Json.arrayOf(authorization.getReportedPolicyIds(), Json::of))
        .put("reason", authorization.reason())
        .put("context", parsedCall.toJson())
        .build();
  }
}
