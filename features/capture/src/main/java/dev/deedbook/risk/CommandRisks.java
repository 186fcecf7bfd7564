package dev.deedbook.risk;

import dev.deedbook.shell.CommandArguments;
import dev.deedbook.shell.ShellScript;
import dev.deedbook.shell.SimpleCommand;
import dev.deedbook.shell.Word;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The risks that follow from a script's programs and flags. */
final class CommandRisks {
  private static final Set<String> DOWNLOADERS =
      Set.of("curl", "wget", "iwr", "irm", "invoke-webrequest", "invoke-restmethod");
  private static final Set<String> INTERPRETERS =
      Set.of(
          "sh",
          "bash",
          "zsh",
          "dash",
          "ksh",
          "fish",
          "pwsh",
          "powershell",
          "iex",
          "invoke-expression",
          "python",
          "python3",
          "node",
          "ruby",
          "perl",
          "php",
          "source",
          ".");
  private static final Set<String> HOOK_COMMANDS =
      Set.of("git commit", "git push", "git merge", "git rebase", "git am", "git cherry-pick");

  private CommandRisks() {}

  static void addRisks(ShellScript script, Set<Risk> risks) {
    String exportedOverride = null;
    boolean hasDownload = false;
    SimpleCommand pipedDownload = null;
    for (SimpleCommand command : script.commands()) {
      CommandArguments arguments = CommandArguments.parse(command);
      pipedDownload = command.inheritsInput() ? null : pipedDownload;
      if (pipedDownload != null
          && executesInput(arguments)
          && command.getRedirections().stream()
              .noneMatch(redirection -> redirection.operator().startsWith("<"))) {
        risks.add(
            Excerpts.createRisk(
                RiskRule.DOWNLOAD_TO_SHELL,
                Excerpts.formatCommand(pipedDownload) + " | " + Excerpts.formatCommand(command)));
        pipedDownload = null;
      } else if (hasDownload && executesSubstitution(command, arguments)) {
        risks.add(
            Excerpts.createRisk(
                RiskRule.DOWNLOAD_TO_SHELL,
                String.join(" ", command.getWords().stream().map(Word::text).toList())));
      }
      if (DOWNLOADERS.contains(arguments.program())) {
        hasDownload = true;
        pipedDownload = command.getNextInPipeline() == null ? null : command;
      } else if (command.getNextInPipeline() == null) {
        pipedDownload = null;
      }
      if (arguments.program().equals("export") || arguments.program().startsWith("$env:")) {
        String override =
            findHookOverride(
                arguments.program().equals("export")
                    ? arguments.operands()
                    : List.of(command.toText().substring("$env:".length()).replace(" ", "")));
        exportedOverride = override == null ? exportedOverride : override;
      }
      if (!arguments.hasAnyFlag("--help", "--dry-run")) {
        RiskRule rule = classifyCommand(arguments);
        if (rule != null) {
          risks.add(Excerpts.createRisk(rule, Excerpts.formatCommand(command)));
        }
        addSkippedHooks(command, arguments, exportedOverride, risks);
      }
    }
    addInvokedDownloads(script.commands(), risks);
  }

  /** PowerShell's {@code iex (irm URL)} is parsed as two adjacent commands. */
  private static void addInvokedDownloads(List<SimpleCommand> commands, Set<Risk> risks) {
    for (int index = 1; index < commands.size(); index++) {
      String previous = commands.get(index - 1).toText();
      if (previous.equalsIgnoreCase("iex") || previous.equalsIgnoreCase("invoke-expression")) {
        SimpleCommand command = commands.get(index);
        if (DOWNLOADERS.contains(command.getProgram().toLowerCase(Locale.ROOT))
            || command.toText().contains("WebClient")) {
          risks.add(
              Excerpts.createRisk(
                  RiskRule.DOWNLOAD_TO_SHELL,
                  previous + " (" + Excerpts.formatCommand(command) + ")"));
        }
      }
    }
  }

  private static boolean executesInput(CommandArguments arguments) {
    return INTERPRETERS.contains(arguments.program())
        && (arguments.operands().isEmpty()
            || arguments.hasAnyFlag("-s")
            || arguments.getOperand(0).equals("-")
            || arguments.getOperand(0).equals("/dev/stdin"))
        && arguments.getValues("-e", "-E").isEmpty();
  }

  /** Matches {@code bash <(curl URL)}, and {@code sh -c "$(curl URL)"} after unwrapping. */
  private static boolean executesSubstitution(SimpleCommand command, CommandArguments arguments) {
    String code =
        INTERPRETERS.contains(arguments.program())
            ? arguments.getOperand(0)
            : command.getWords().isEmpty() ? "" : command.getWords().getFirst().text();
    return Stream.of("<(curl ", "<(wget ", "$(curl ", "$(wget ", "`curl ", "`wget ")
        .anyMatch(code::startsWith);
  }

  private static @Nullable RiskRule classifyCommand(CommandArguments arguments) {
    if (arguments.name().equals("git push")) {
      return arguments.hasAnyFlag("--force") ? RiskRule.FORCE_PUSH : null;
    }
    if (arguments.program().equals("git")) {
      return rewritesHistory(arguments) ? RiskRule.HISTORY_REWRITE : null;
    }
    return PublishCommands.isPublishing(arguments) ? RiskRule.PUBLISH : null;
  }

  private static boolean rewritesHistory(CommandArguments arguments) {
    String revision = arguments.getOperand(0);
    return switch (arguments.name()) {
      case "git commit" -> arguments.hasAnyFlag("--amend");
      case "git rebase" ->
          !arguments.hasAnyFlag(
              "--continue",
              "--abort",
              "--skip",
              "--quit",
              "--edit-todo",
              "--show-current-patch",
              "-h");
      case "git reset" ->
          arguments.hasAnyFlag("--hard", "--soft", "--keep")
              || (arguments.operands().size() == 1
                  && (revision.startsWith("HEAD~") || revision.startsWith("HEAD^")));
      case "git filter-branch", "git filter-repo" ->
          !arguments.hasAnyFlag("--analyze", "--version");
      case "git reflog" -> revision.equals("expire") || revision.equals("delete");
      default -> false;
    };
  }

  private static void addSkippedHooks(
      SimpleCommand command,
      CommandArguments arguments,
      @Nullable String exportedOverride,
      Set<Risk> risks) {
    if (arguments.name().equals("git config")
        && arguments.getOperand(0).equalsIgnoreCase("core.hooksPath")
        && arguments.getOperand(1).equals("/dev/null")) {
      risks.add(Excerpts.createRisk(RiskRule.SKIPPED_HOOKS, Excerpts.formatCommand(command)));
    }
    if (!HOOK_COMMANDS.contains(arguments.name())) {
      return;
    }
    String ownOverride = findHookOverride(command.getAssignments());
    String override = ownOverride == null ? exportedOverride : ownOverride;
    if (override != null
        || arguments.hasAnyFlag("--no-verify")
        || arguments.getValues("git -c").stream()
            .anyMatch(setting -> setting.toLowerCase(Locale.ROOT).startsWith("core.hookspath="))) {
      risks.add(
          Excerpts.createRisk(
              RiskRule.SKIPPED_HOOKS,
              (override == null ? "" : override + " ") + Excerpts.formatCommand(command)));
    }
  }

  /** Returns the assignment that disables a hook manager, or null. */
  private static @Nullable String findHookOverride(List<String> assignments) {
    for (String assignment : assignments) {
      boolean isOverride =
          switch (assignment) {
            case "HUSKY=0",
                "HUSKY_SKIP_HOOKS=1",
                "LEFTHOOK=0",
                "LEFTHOOK=false",
                "OVERCOMMIT_DISABLE=1",
                "SKIP_SIMPLE_GIT_HOOKS=1",
                "HK=0" ->
                true;
            default -> assignment.startsWith("SKIP=") || assignment.startsWith("LEFTHOOK_EXCLUDE=");
          };
      if (isOverride) {
        return Excerpts.abbreviate(assignment);
      }
    }
    return null;
  }
}
