package dev.deedbook.analysis.output;

/** The lines that show how a command ended, other than the summaries of test runners. */
@SuppressWarnings("ImmutableEnumChecker") // LinePattern is immutable.
public enum OutputPattern {
  /** Go has no summary, but one line for each package. */
  GO_PACKAGE_PASS(
      "ok[ \\t]++\\S++[ \\t]++(?:\\(cached\\)|\\d[\\d.]*+s)(?!.*\\[no tests to run\\])",
      "ok ",
      "ok\t"),
  /** The last line of a pass that gives no count. */
  UNCOUNTED_TEST_PASS(
      "OK(?: \\(skipped=\\d+\\))?$|BUILD SUCCESS|[ℹ#] fail 0$", "OK", "BUILD SUCCESS", " fail 0"),
  /** The line with which a project's own test harness reports a pass. */
  HARNESS_PASS(
      "[^\\w\\n]{0,20}+(?i:all [1-9]\\d*+ (?:\\w++ )?tests passed)[^\\w\\n]{0,20}+$",
      "ests passed",
      "ests Passed",
      "ESTS PASSED"),
  TEST_FAILURE(
      "--- FAIL: |=== FAIL: |FAIL$|FAIL[ \\t]++\\S++[ \\t]++(?:\\d[\\d.]*+s|\\[(?:build|setup) failed)|FAILURES!|FAILED \\((?:failures|errors)="
          + "|Test (?:Suites|Files):? ++[1-9]\\d*+ failed|[1-9]\\d*+ (?:tests? )?(?:failed|failing)$|[ℹ#] (?:fail|cancelled) +[1-9]|✖ failing tests:"
          + "|error: test failed|\\[ERROR\\] Tests run: |.*There (?:are test failures|were failing tests)|The following tests FAILED"
          + "|!+ Interrupted: \\d+ errors? during collection|Errors +[1-9]\\d*+ errors?$",
      "FAIL",
      "fail",
      "cancelled ",
      "] Tests run: ",
      "Interrupted: ",
      "Errors "),
  /** The failure of one test, unless a passing suite only logged such a line. */
  TEST_FAILURE_DETAIL(
      "FAILED \\S+::|FAIL:? ++\\S|not ok \\d(?!.*# TODO)|test \\S+ \\.\\.\\. FAILED|\\S+::\\S+ FAILED|.+ > .+ FAILED$"
          + "|[^\\w\\n]{0,20}+(?i:[1-9]\\d*+(?:(?: of |/)\\d++)? tests? failed)|Total: \\d++ ++Passed: \\d++ ++Failed: [1-9]",
      "FAIL",
      " failed",
      "Failed",
      "not ok "),
  NO_TESTS(
      "=* ?no tests ran|No tests? (?:files )?(?:found|were found|executed|to run\\.)|Tests are skipped|No test (?:is available|matches)"
          + "|(?:ok|\\?)[ \\t].*\\[no (?:tests to run|test files)\\]|> Task \\S*:test NO-SOURCE",
      "o test",
      "Tests are skipped",
      "NO-SOURCE"),
  BUILD_PASS(
      "BUILD SUCCESS|Finished .*target\\(s\\) in|(?:✓ )?(?:built in \\d|Compiled successfully)|Build (?:succeeded|complete)|(?:\\[ *\\d+%\\] )?Built target "
          + "|Successfully built |\\*\\* BUILD SUCCEEDED|webpack .*compiled successfully|.{0,12}Build success in",
      "BUILD SUCCE", "target", "built ", "ompiled succ", "Build "),
  BUILD_FAILURE(
      "(?:\\*\\* )?BUILD FAIL|error: could not compile|error\\[E\\d+\\]|\\[ERROR\\] COMPILATION ERROR|FAIL.*\\[build failed\\]|Failed to compile|Build (?:FAILED|failed)"
          + "|error during build|ninja: build stopped|\\S+(?: -)? (?:fatal )?error(?: [CT]S\\d+)?: |# \\S+(?: \\S+)?\\n(?:vet: )?\\S+\\.go:\\d+:\\d+: ",
      "BUILD FAIL",
      "error",
      "COMPILATION",
      "build ",
      "Failed to compile",
      "Build ",
      "# "),
  LINT_PASS(
      "0 issues\\.|All checks passed!|.{0,40}no offenses detected|✔ No ESLint warnings|Found \\d+ warnings? and 0 errors|Checked \\d+ files? in "
          + "|Your code has been rated at 10|✖ \\d+ problems? \\(0 errors|Found \\d+ errors? \\(\\d+ fixed, 0 remaining|You have 0 Checkstyle violations",
      "0 issues",
      "All checks",
      "no offenses",
      "No ESLint",
      "0 errors",
      "Checked ",
      "rated at",
      "0 remaining",
      "0 Checkstyle"),
  LINT_FAILURE(
      "[1-9]\\d*+ issues?:$|✖ \\d+ problems? \\([1-9]|Found [1-9]\\d*+ errors?(?:\\.| \\(\\d+ fixed, [1-9])|Found \\d+ warnings? and [1-9]|\\d+ files? inspected, [1-9]"
          + "|ESLint found too many warnings|\\S+\\.go:\\d+:\\d+: .* \\([a-z]+\\)$|\\* [a-z]+: [1-9]\\d*+$",
      " issue",
      " problem",
      "Found ",
      " inspected",
      "ESLint found",
      ".go:",
      "* "),
  TYPES_PASS(
      "Success: no issues found|0 errors, \\d+ warnings?|(?:svelte-check f|F)ound 0 errors|\\[OK\\] No errors",
      "no issues",
      "0 errors",
      "No errors"),
  TYPES_FAILURE(
      "(?:\\S+(?: -)? )?error TS\\d+|Found [1-9]\\d*+ errors? in |[1-9]\\d*+ errors?, \\d+ warnings?, |svelte-check found [1-9]|\\[ERROR\\] Found \\d+ error",
      "error"),
  FORMAT_PASS(
      "All matched files use Prettier|\\d+ files? (?:already formatted|(?:would be )?left unchanged|reformatted)",
      "Prettier",
      "formatted",
      "unchanged"),
  FORMAT_FAILURE(
      "[Ww]ould reformat|\\d+ files? would be reformatted|Code style issues|Diff in \\S+:",
      "reformat",
      "Code style",
      "Diff in "),
  /** A line with a source position, or only a Go file's name, as {@code gofmt -l} prints. */
  DIAGNOSTIC(
      "(?:vet: )?[^\\s:(]++(?<=\\w)[:(]\\d++[:,]\\d++\\)?:? (?!warning|note)|\\d+:\\d+ +error |\\S+\\.go$",
      ":",
      ".go"),
  /** A hook of pre-commit, lefthook or lint-staged that passed. */
  HOOK_PASS("[^\\n.][^\\n]{0,70}?\\.{3,}+Passed$|(?:✔️?|✓) ++\\S.{0,80}", "Passed", "✔", "✓"),
  HOOK_FAILURE("[^\\n.][^\\n]{0,70}?\\.{3,}+Failed$|(?:🥊|✖) ++\\S.{0,80}", "Failed", "🥊", "✖"),
  /** A task runner reports that its task failed. */
  TASK_FAILURE(
      "ERROR task failed|npm (?:error|ERR!) (?:Lifecycle|code [1-9E]|Test failed)|.{0,3}(?:ELIFECYCLE|ERR_PNPM_RECURSIVE)|g?make(?:\\[\\d+\\])?: \\*\\*\\*|error Command failed"
          + "|error: (?:[Rr]ecipe|script) .*(?:failed|exited)|task: Failed to run|ERROR +run failed|rake aborted",
      "ERR",
      "error",
      "ELIFECYCLE",
      "***",
      "task: Failed",
      "rake aborted"),
  /** The command reported another error, or ended early. */
  ERROR(
      "error[:\\[]|npm (?:error|ERR!)|\\[ERROR\\] |panic: |exit status [1-9]|Killed|Terminated|Segmentation fault|.{0,40}Unhandled Errors?|!* ?KeyboardInterrupt"
          + "|.{0,60}[Cc]overage.*(?:not reached|not met|does not meet)|level=error|Error: |.{0,80}The pipe hid that",
      "rror",
      "ERR",
      "panic: ",
      "exit status ",
      "Killed",
      "Terminated",
      "Segmentation",
      "Interrupt",
      "overage",
      "pipe hid"),
  /** A line that can be the output of a command such as {@code echo "exit: $?"}. */
  ECHOED_STATUS("[^\\n]{0,60}?[=: ]\\d{1,3}$", "=", ":", "xit", "XIT"),
  /** A command that npm, mise, Bun or a shell's tracing shows before it runs. */
  ECHOED_COMMAND("[>$+] [\\w./].{0,300}", "> ", "$ ", "+ "),
  NEVER_STARTED(
      ".{0,200}(?:command not found|: not found$|cd:.*(?:[Nn]o such file|can't cd)|is not recognized as|No module named '?pytest|[Mm]issing script"
          + "|No rule to make target|no task \\S+ found|cannot find main module|does not contain main module|no matches found: |directory not found)",
      " found",
      "cd:",
      "not recognized",
      "No module named ",
      "issing script",
      "No rule",
      "main module"),
  /** The environment or the command line may have prevented the command from starting. */
  SETUP_FAILURE(
      ".{0,300}(?:[Oo]peration not permitted|[Pp]ermission denied|Could not resolve dependencies)|(?:\\w*sh|env|timeout|source): .*No such file or directory"
          + "|(?:ERROR: )?[Uu]sage: |go: (?!downloading)|.{0,60}parallel golangci-lint is running",
      "not permitted",
      " denied",
      "No such file",
      "sage: ",
      "go: ",
      "Could not resolve",
      "parallel golangci"),
  COMMIT("\\[[^\\]\\n]{1,200} [0-9a-f]{7,40}\\](?= )", "] "),
  /** The rest of the output of a commit, for when its first line was cut. */
  COMMIT_STATISTICS(
      "\\d+ files? changed(?:, \\d+ (?:insertion|deletion))|(?:create|delete) mode \\d{6} ",
      " changed", " mode "),
  COMMIT_FAILURE(
      "(?:nothing|no changes) (?:added )?to commit|husky - (?:pre-commit|commit-msg) |Aborting commit|fatal: (?:failed to write commit|[Uu]nable to (?:create .*index.lock|auto-detect)|cannot lock ref)"
          + "|error: (?:gpg failed|Committing is not possible)|Author identity unknown|- hook id: ",
      " to commit",
      "husky - ",
      "Aborting",
      "fatal: ",
      "error: ",
      "identity unknown",
      "hook id"),
  PUSH(
      "(?:\\+ )?[0-9a-f]{7,40}\\.{2,3}[0-9a-f]{7,40} ++\\S+ -> (?!origin/|upstream/)|\\* \\[new (?:branch|tag|reference)\\] ++\\S+ -> (?!origin/|upstream/)"
          + "|Everything up-to-date|[Bb]ranch '.*' set up to track",
      " -> ",
      "Everything up",
      "set up to track"),
  PUSH_FAILURE(
      "! \\[(?:remote )?rejected\\]|error: (?:failed to push|src refspec)|hint: (?:Updates were rejected|See the 'Note about fast-forwards)|husky - pre-push "
          + "|fatal: (?:unable to access|Could not read from remote|Authentication failed|could not read Username|No configured push|.*(?:no upstream branch|not appear to be a git))",
      "rejected",
      "error: ",
      "hint: ",
      "husky - ",
      "fatal: "),
  TREE_UNCHANGED(
      "Already up.to.date|Current branch .* is up to date|Already on '|No local changes to save|Updated 0 paths",
      "Already ",
      "is up to date",
      "No local",
      "Updated 0"),
  /** A script reports that it changed a source file. */
  FILE_WRITTEN(
      "(?i:updated|modified|wrote|rewrote|patched|generated):? \\S+\\.\\w{1,5}\\b",
      "pdated",
      "odified",
      "rote",
      "atched",
      "enerated");

  final LinePattern pattern;

  OutputPattern(String regex, String... keywords) {
    pattern = new LinePattern(regex, keywords);
  }
}
