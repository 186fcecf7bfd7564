package dev.deedbook.analysis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.agents.Agents;
import dev.deedbook.analysis.checks.CallEffect;
import dev.deedbook.analysis.checks.FileRelevance;
import dev.deedbook.analysis.checks.LogReader;
import dev.deedbook.analysis.checks.ScriptAnalyzer;
import dev.deedbook.analysis.checks.ShellResult;
import dev.deedbook.analysis.commands.CheckKind;
import dev.deedbook.analysis.commands.ProjectChecks;
import dev.deedbook.analysis.output.CommandOutput;
import dev.deedbook.analysis.review.CheckVerdict;
import dev.deedbook.entry.Content;
import dev.deedbook.event.ContentFactory;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonReader;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.risk.RiskDetector;
import dev.deedbook.shell.ShellDialect;
import dev.deedbook.shell.ShellScript;
import dev.deedbook.toolcall.PortablePaths;
import dev.deedbook.toolcall.ToolInvocation;
import dev.deedbook.toolcall.ToolKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Analyzes one call, and parses its output only if the analysis depends on it. */
final class CallAnalyzer {
  /**
   * A recorded call.
   *
   * @param inputContent the content of the action's entry, or JSON null
   * @param outputContent null if the call is open, or the content is not available
   */
  record RecordedCall(
      long entry,
      String author,
      String tool,
      Json inputContent,
      Outcome outcome,
      @Nullable Content outputContent) {}

  private static final int DETAIL_WIDTH = 300;
  private static final Pattern MCP_EDIT =
      Pattern.compile(
          "__(?:(?:edit|write|move|create_text)_file|replace_(?:symbol_body|regex|content|lines)|insert_(?:after|before)_symbol)$");
  private static final Pattern COMMAND_TOOL =
      Pattern.compile("(?i)shell|bash|terminal|command|exec|process");
  private static final Pattern CHECK_TOOL =
      Pattern.compile(
          "(?i)test|build|compile|lint|diagnos|check|commit|push|pull_request|shell|terminal|exec|run_");
  private static final Set<String> READ_ONLY_AGENTS = Set.of("Explore", "Plan");

  private final RecordedCall call;
  private final ProjectChecks projectChecks;
  private final @Nullable String sessionDirectory;
  private final Json input;
  private @Nullable Json outputJson;
  private boolean isTruncated;
  private boolean isOutputMissing;

  /**
   * Prepares the analysis of {@code call}.
   *
   * @param sessionDirectory where a call that states no working directory ran, or null
   */
  CallAnalyzer(RecordedCall call, @Nullable String sessionDirectory, ProjectChecks projectChecks) {
    this.call = call;
    this.sessionDirectory = sessionDirectory;
    this.projectChecks = projectChecks;
    input = call.inputContent().get("input");
  }

  AnalyzedCall analyze() {
    Json inputContent = call.inputContent();
    Outcome outcome = call.outcome();
    ToolInvocation denied =
        outcome == Outcome.DENIED
            ? Agents.mapDeniedScript(call.author(), call.tool(), inputContent)
            : null;
    ToolInvocation invocation =
        denied != null ? denied : Agents.mapToolCall(call.author(), call.tool(), inputContent);
    String statedDirectory = inputContent.get("cwd").asTextOrNull();
    String workingDirectory = statedDirectory != null ? statedDirectory : sessionDirectory;
    String directory =
        PortablePaths.resolve(
            requireNonNullElse(workingDirectory, "."),
            requireNonNullElse(invocation.directory(), "."));
    boolean isShell = invocation.kind() == ToolKind.SHELL;
    ShellScript script = isShell ? invocation.parseCommand() : null;
    List<String> editedPaths =
        invocation.kind() == ToolKind.EDIT
            ? invocation.resolvePaths(directory, null).paths()
            : findMcpEdit(directory);
    var effects = new ArrayList<CallEffect>();
    if (script != null) {
      effects.addAll(
          analyzeScript(requireNonNullElse(invocation.command(), ""), script, directory, null));
    } else if (editedPaths == null) {
      effects.addAll(analyzeOtherTool(invocation, directory));
    } else if (outcome == Outcome.SUCCEEDED || outcome == Outcome.OPEN) {
      // An edit with no outcome may have happened, so earlier checks do not cover it either.
      effects.addAll(FileRelevance.listEditEffects(editedPaths, invocation.changes(), directory));
    }
    boolean isErased =
        isShell && outcome != Outcome.DENIED && (inputContent.isNull() || isOutputMissing);
    if (isErased) {
      effects.add(new CallEffect.Change(directory, false));
      effects.add(CallEffect.Unrecognized.ofAnyType(true));
    }
    return new AnalyzedCall(
        new SessionSummary.Call(
            call.entry(),
            call.tool(),
            AnalyzedCall.describeTarget(invocation, inputContent),
            outcome,
            readDetail(),
            findTestVerdict(effects)),
        editedPaths,
        effects,
        RiskDetector.detectRisks(invocation, script, workingDirectory, sessionDirectory),
        isShell,
        denied != null || (invocation.kind() == ToolKind.OTHER && input.asTextOrNull() != null),
        outcome != Outcome.DENIED
            && (invocation.kind() == ToolKind.AGENT || call.tool().equals("wait_agent"))
            && !READ_ONLY_AGENTS.contains(
                String.valueOf(input.get("subagent_type").asTextOrNull())),
        isErased);
  }

  private Json readOutputJson() {
    if (outputJson == null) {
      Content content = call.outputContent();
      isOutputMissing = content == null && call.outcome() != Outcome.OPEN;
      isTruncated = content != null && ContentFactory.isTruncated(content);
      outputJson = content == null ? Json.NULL : content.parseJson();
    }
    return outputJson;
  }

  private String readOutput() {
    return TextFormatter.extractText(readOutputJson().get("output"));
  }

  private String readDetail() {
    return call.outcome() != Outcome.FAILED
        ? ""
        : TextFormatter.toSingleLine(
            CommandOutput.removeColors(readOutput())
                .replace("<tool_use_error>", "")
                .replace("</tool_use_error>", ""),
            DETAIL_WIDTH);
  }

  private static @Nullable CheckVerdict findTestVerdict(List<CallEffect> effects) {
    CheckVerdict worst = null;
    for (CallEffect effect : effects) {
      if (effect instanceof CallEffect.Run run
          && run.kind() == CheckKind.TESTS
          && !run.isSpeculative()
          && run.verdict().hasStarted()
          && (worst == null || run.verdict().compareTo(worst) > 0)) {
        worst = run.verdict();
      }
    }
    return worst;
  }

  /**
   * Lists the effects of a script.
   *
   * @param impliedExitCode the exit code if the recorded call has none, or null
   */
  private List<CallEffect> analyzeScript(
      String text, ShellScript script, String directory, @Nullable Long impliedExitCode) {
    var analyzer = new ScriptAnalyzer(text, script, directory, projectChecks);
    if (!analyzer.isOutputNeeded() || call.outcome() == Outcome.DENIED) {
      return analyzer.listEffects(new ShellResult(call.outcome(), null, "", false));
    }
    Json json = readOutputJson();
    String output = readOutput();
    Long exitCode = impliedExitCode;
    if (json.get("exit_code") instanceof Json.Integral code) {
      exitCode = code.asLong();
    } else if (exitCode == null && !json.get("output").isNull()) {
      exitCode =
          Agents.inferExitCode(
              call.author(), call.tool(), call.inputContent(), call.outcome(), output);
    }
    return analyzer.listEffects(
        new ShellResult(call.outcome(), exitCode, unwrapOutput(output), isTruncated));
  }

  /** Older versions of Codex return a JSON object with the output and its metadata. */
  private static String unwrapOutput(String output) {
    try {
      return output.startsWith("{\"output\":") && output.contains("\"metadata\":{")
          ? TextFormatter.extractText(
              new JsonReader(output.getBytes(UTF_8))
                  .withTolerantDialect()
                  .readDocument()
                  .get("output"))
          : output;
    } catch (JsonException _) {
      return output;
    }
  }

  private List<CallEffect> analyzeOtherTool(ToolInvocation invocation, String directory) {
    String tool = call.tool();
    String log = findLog(invocation, directory);
    if (log != null) {
      String output = readOutput();
      boolean isComplete =
          !isTruncated && input.get("limit").isNull() && !output.contains("<status>running<");
      return List.of(LogReader.read(log, output, isComplete));
    }
    if ((invocation.kind() != ToolKind.MCP && invocation.kind() != ToolKind.OTHER)
        || input.asTextOrNull() != null) {
      return List.of();
    }
    String name = tool.substring(tool.lastIndexOf("__") + 1);
    String command = input.get("command").asTextOrNull();
    Long exitCode = null;
    if (name.endsWith("git_commit") || name.endsWith("git_push") || name.endsWith("push_files")) {
      command =
          name.endsWith("git_commit")
              ? "git commit"
              : name.endsWith("git_push") ? "git push" : "git commit && git push";
      exitCode = call.outcome() == Outcome.SUCCEEDED ? 0L : 1L;
    } else if (name.endsWith("run_tests")) {
      command = "run_tests";
    } else if (command == null || !(COMMAND_TOOL.matcher(name).find() || tool.equals("Monitor"))) {
      return call.outcome() != Outcome.DENIED && CHECK_TOOL.matcher(name).find()
          ? List.of(CallEffect.Unrecognized.ofAnyType(true))
          : List.of();
    }
    return analyzeScript(
        command, ShellScript.parse(command, ShellDialect.BASH), directory, exitCode);
  }

  /** Returns the log file or the background task whose output the call reads, or null. */
  private @Nullable String findLog(ToolInvocation invocation, String directory) {
    if (invocation.kind() == ToolKind.READ
        && invocation.paths().size() == 1
        && LogReader.isLog(invocation.paths().getFirst())) {
      return PortablePaths.resolve(directory, invocation.paths().getFirst());
    }
    return call.tool().endsWith("Output")
        ? input.get(input.get("task_id").isNull() ? "bash_id" : "task_id").asTextOrNull()
        : null;
  }

  /**
   * The paths that an editing tool of a well-known MCP server names, or null for any other tool.
   */
  private @Nullable List<String> findMcpEdit(String directory) {
    if (!call.tool().startsWith("mcp__") || !MCP_EDIT.matcher(call.tool()).find()) {
      return null;
    }
    return Stream.of("path", "file_path", "relative_path", "destination")
        .map(name -> input.get(name).asTextOrNull())
        .filter(Objects::nonNull)
        .map(path -> PortablePaths.resolve(directory, path))
        .toList();
  }
}
