package dev.deedbook.analysis.claims;

import dev.deedbook.analysis.commands.CheckCommand;
import dev.deedbook.analysis.commands.CheckCommandClassifier;
import dev.deedbook.analysis.commands.CheckKind;
import dev.deedbook.analysis.commands.ClaimType;
import dev.deedbook.analysis.commands.ProjectChecks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A check command that a reply names.
 *
 * @param isImplied whether it may omit some of {@code types}, as "make check" may
 */
record NamedCommand(String text, Set<ClaimType> types, boolean isImplied) {
  private static final int LENGTH_MAX = 2000;
  private static final Pattern SCRIPT_START =
      Pattern.compile(
          "\\./[\\w.-]++(?!/)|(?:\\./)?(?:bin|scripts?|tools)/|\\S{1,200}\\.sh\\b|(?:make|tox|nox|rake|bash|sh|node|python3?|uv)(?: |$)");

  /**
   * Returns null unless {@code text} runs a check. An identifier such as "build_index" is not taken
   * for a script. If {@code allowsTask} is false, only a known tool is recognized.
   */
  static @Nullable NamedCommand parse(String text, boolean allowsTask) {
    if (text.length() > LENGTH_MAX) {
      return null;
    }
    Set<ClaimType> types = EnumSet.noneOf(ClaimType.class);
    boolean isImplied = false;
    for (CheckCommand check : CheckCommandClassifier.recognizeAll(text, ProjectChecks.NONE)) {
      if (check.form() == CheckCommand.Form.TOOL
          || (allowsTask
              && (check.runner().contains(" ") || SCRIPT_START.matcher(text).lookingAt()))) {
        Set<ClaimType> claimedTypes = getClaimedTypes(check);
        types.addAll(claimedTypes);
        isImplied |= claimedTypes.size() > 1;
      }
    }
    types.removeAll(Set.of(ClaimType.COMMIT, ClaimType.PUSH));
    return types.isEmpty() ? null : new NamedCommand(text, types, isImplied);
  }

  /** A compiler that is evidence for both a build and a type check makes one claim. */
  private static Set<ClaimType> getClaimedTypes(CheckCommand check) {
    if (check.kinds().equals(Set.of(CheckKind.BUILD, CheckKind.TYPES))) {
      return Set.of(check.runner().startsWith("cargo") ? ClaimType.BUILD : ClaimType.LINT);
    }
    return check.getTypes();
  }

  /** Returns the only code span of {@code tokens} that is a command of {@code types}, or null. */
  static @Nullable String findText(List<Token> tokens, Set<ClaimType> types) {
    var commands = new ArrayList<String>();
    for (Token token : tokens) {
      NamedCommand command =
          token.is(WordClass.CODE) ? parse(token.text(), /* allowsTask= */ true) : null;
      if (command != null && !Collections.disjoint(command.types(), types)) {
        commands.add(command.text());
      }
    }
    return commands.size() == 1 ? commands.getFirst() : null;
  }
}
