package dev.deedbook.redact;

import static java.util.Objects.requireNonNull;

import java.util.regex.Matcher;

/** Finds a value by the name before it, in the syntax of shells, source code and configuration. */
final class AssignmentRule implements SecretRule {
  private static final String NAME_PUNCTUATION = "_.-";

  /** A type annotation between the name and a string literal. */
  private static final LazyPattern ANNOTATION =
      new LazyPattern(
          ":?+ ++&?+(?i:'static |str|final|optional|secret|bytes|\\[])[\\w\\[\\]<>?|&. ]{0,40}+= *+(?=[bru]?+[\"'`])");

  /** A call that only wraps a string literal. */
  private static final LazyPattern WRAPPER =
      new LazyPattern(
          "(?:new )?+(?:Some|String(?:::from)?+|\\w++\\.String|Secret\\w*+(?:::\\w++)?+|\\[]byte|Buffer\\.from)\\((?=[\"'])");

  /** The separator before a member that holds the value for the name, as in Kubernetes' env. */
  private static final LazyPattern VALUE_MEMBER =
      new LazyPattern(
          "(?:[\"']?+(?i:(?:parameter|option)?+value|default|secret-string)[\"']?+ *+[:=]|--(?:value|secret-string|body)[ =]|<(?:value|string)>) *+");

  private static final LazyPattern NAME_TERMINATOR =
      new LazyPattern("[\"']?+(?:</(?:key|name)>)?+,?+ *+(\\{)?+");
  private static final LazyPattern BLOCK_INDICATOR = new LazyPattern("[|>][+-]?+ *+\\r?+\\n");
  private static final LazyPattern COPULA =
      new LazyPattern(
          " (?:for (?:\\S++ ){1,3}?)?(?:is|was|to|(?i:by)|(?:is )?+set to)(?: now)?+:?+ ++");

  static void register(KeywordIndex<SecretRule> index) {
    index.addAll(SecretNameType.KEYWORDS, new AssignmentRule());
  }

  @Override
  public void apply(ScanContext scan, int keywordStart, int keywordEnd) {
    if (keywordStart < scan.nameEnd) {
      return;
    }
    int end = scan.skipWord(keywordEnd, NAME_PUNCTUATION, SecretNameType.LENGTH_MAX);
    scan.nameEnd = end;
    if (scan.charAt(end - 1) == '.' || !mayHaveValue(scan, end)) {
      return;
    }
    int start =
        scan.skipWordBackward(keywordStart, NAME_PUNCTUATION, SecretNameType.LENGTH_MAX / 2);
    String name = scan.text.substring(start, end);
    // Docker's configuration has a member "auth".
    SecretNameType type =
        scan.text.startsWith("\"auth\":", start - 1)
            ? SecretNameType.SECRET
            : SecretNameType.classify(name);
    // Test runners print "PASS: name", and the last part of a path or a branch names no value.
    boolean isLabel =
        name.equals("PASS")
            ? scan.charAt(end) == ':'
            : scan.charAt(start - 1) == '/' && name.indexOf('.') < 0;
    if (type.isCertain() || (type != SecretNameType.NONE && !isLabel)) {
      markValue(new SecretAssignment(scan, name, type, start, end));
    }
  }

  /** Rejects most mentions of a keyword in code before anything is allocated. */
  private static boolean mayHaveValue(ScanContext scan, int nameEnd) {
    char next = scan.charAt(nameEnd);
    return switch (next) {
      case '(' -> Ascii.isQuote(scan.charAt(nameEnd + 1));
      case ',' -> scan.text.startsWith("ParameterValue", nameEnd + 1);
      case ' ', '\t', '\r', '\n', ':', '=', '"', '\'', '`', ']', '<', '>', '*' -> true;
      default -> false;
    };
  }

  private static void markValue(SecretAssignment assignment) {
    ScanContext scan = assignment.scan();
    int nameEnd = assignment.nameEnd();
    int closedNameEnd = nameEnd;
    while (closedNameEnd < nameEnd + 2 && "\"'`]*".indexOf(scan.charAt(closedNameEnd)) >= 0) {
      closedNameEnd++;
    }
    int index = scan.skipSpaces(closedNameEnd);
    char separator = scan.charAt(index);
    char next = scan.charAt(index + 1);
    Matcher annotation =
        separator == ':' || (index > nameEnd && (separator == 's' || separator == '['))
            ? ANNOTATION.matchAt(scan.text, nameEnd)
            : null;
    if (annotation != null) {
      assignment.markAssigned(ValueSpan.read(scan, annotation.end()), false);
    } else if (separator == ':' && next == '-' && scan.charAt(assignment.nameStart() - 1) == '{') {
      assignment.markAssigned(ValueSpan.read(scan, index + 2), true);
    } else if ((separator == '=' && next == '>')
        || (next == '=' && ":?+".indexOf(separator) >= 0)) {
      markAfterSeparator(assignment, index, index + 2);
    } else if ((separator == '=' || separator == ':') && next != separator) {
      markAfterSeparator(assignment, index, index + 1);
    } else if (separator == '>' && index == nameEnd) {
      markElementText(assignment, index + 1);
    } else if (markValueMember(assignment)) {
      return;
    } else if (separator == '(' && index == nameEnd) {
      assignment.markArgument(ValueSpan.read(scan, index + 1));
    } else if ((separator == ',' || (separator == ')' && next == ' ')) && closedNameEnd > nameEnd) {
      markSecondOperand(assignment, index + 1);
    } else if (index > closedNameEnd) {
      markAfterWhitespace(assignment, index);
    } else if (separator == '=') {
      assignment.markOperand(ValueSpan.read(scan, scan.skipSpaces(scan.skipWord(index, "=", 3))));
    }
  }

  private static void markAfterSeparator(
      SecretAssignment assignment, int separatorStart, int separatorEnd) {
    ScanContext scan = assignment.scan();
    int index =
        scan.skipSpaces(
            scan.text.startsWith("** ", separatorEnd) ? separatorEnd + 2 : separatorEnd);
    boolean isUnspacedEquals =
        scan.charAt(separatorStart) == '='
            && scan.charAt(separatorStart - 1) > ' '
            && separatorEnd == separatorStart + 1;
    if (scan.charAt(index) == '\n' || scan.charAt(index) == '\r') {
      markNextLine(assignment, index);
    } else if (BLOCK_INDICATOR.matchAt(scan.text, index) != null) {
      if (assignment.type().isCertain() && assignment.startsLine()) {
        YamlBlockMasker.maskBlock(scan, PrefixedLine.findEnclosing(scan.text, index));
      }
    } else if (isUnspacedEquals && index > separatorEnd) {
      // In a shell, "NAME= word" runs the word.
      assignment.markArgument(ValueSpan.read(scan, index));
    } else if (assignment.type() == SecretNameType.AUTHORIZATION
        || assignment.type() == SecretNameType.COOKIE) {
      HeaderValueMasker.markCredentials(assignment, index);
    } else {
      Matcher wrapper = WRAPPER.matchAt(scan.text, index);
      boolean isList = scan.charAt(index) == '[' && Ascii.isQuote(scan.charAt(index + 1));
      if (isList) {
        assignment.markArgument(ValueSpan.read(scan, index + 1));
      } else {
        assignment.markAssigned(
            ValueSpan.read(scan, wrapper == null ? index : wrapper.end()), isUnspacedEquals);
      }
    }
  }

  /** A formatter moves a long value to a line of its own. */
  private static void markNextLine(SecretAssignment assignment, int lineEnd) {
    ScanContext scan = assignment.scan();
    PrefixedLine next = PrefixedLine.findEnclosing(scan.text, lineEnd).findNext();
    if (next != null) {
      Matcher member = VALUE_MEMBER.matchAt(scan.text, next.contentStart());
      ValueSpan value = ValueSpan.read(scan, member == null ? next.contentStart() : member.end());
      if (member != null && scan.charAt(member.start()) == 'v') {
        assignment.markAssigned(value, false);
      } else if (value.end() >= next.end() - 2 && ValueHeuristics.isRandom(value.getText(scan))) {
        assignment.markArgument(value);
      }
    }
  }

  private static void markElementText(SecretAssignment assignment, int start) {
    ScanContext scan = assignment.scan();
    int end = scan.text.indexOf('<', start, Math.min(scan.text.length(), start + 4000));
    int tagStart = assignment.nameStart() - 1;
    if (end > start
        && scan.charAt(end + 1) == '/'
        && (scan.charAt(tagStart) == '<' || scan.charAt(tagStart) == ':')
        && scan.text.indexOf('\n', start, end) < 0) {
      assignment.markAssigned(new ValueSpan(start, end, true), false);
    }
  }

  /** Returns whether a member such as {@code value} follows the name. */
  private static boolean markValueMember(SecretAssignment assignment) {
    ScanContext scan = assignment.scan();
    int wordStart = scan.skipSpaces(assignment.nameEnd());
    if (Ascii.isAlphanumeric(scan.charAt(wordStart)) && scan.charAt(wordStart) != 'v') {
      return false;
    }
    Matcher terminator = requireNonNull(NAME_TERMINATOR.matchAt(scan.text, assignment.nameEnd()));
    int index = terminator.end();
    if (scan.charAt(index) == '>' && Ascii.isQuote(scan.charAt(index - 1))) {
      int end = scan.text.indexOf('<', index, Math.min(scan.text.length(), index + 500));
      assignment.markArgument(new ValueSpan(index + 1, Math.max(index + 1, end), true));
      return true;
    }
    Matcher member = VALUE_MEMBER.matchAt(scan.text, index);
    if (scan.charAt(index) == '\n' || scan.charAt(index) == '\r') {
      PrefixedLine line = PrefixedLine.findEnclosing(scan.text, index);
      // Terraform's variable block can have a type and a description before the default.
      for (int count = terminator.group(1) == null ? 1 : 4; count > 0 && member == null; count--) {
        line = line.findNext();
        if (line == null || line.startsWith("}")) {
          return false;
        }
        member = VALUE_MEMBER.matchAt(scan.text, line.contentStart());
      }
    }
    if (member != null) {
      assignment.markAssigned(
          ValueSpan.read(scan, member.end()), scan.charAt(member.end() - 1) == '=');
    }
    return member != null;
  }

  /** Covers {@code put("password", "…")} and {@code getenv("API_KEY") || "…"}. */
  private static void markSecondOperand(SecretAssignment assignment, int operatorEnd) {
    ScanContext scan = assignment.scan();
    int index = scan.skipSpaces(operatorEnd);
    if (scan.text.startsWith("|| ", index)
        || scan.text.startsWith("?? ", index)
        || scan.text.startsWith("or ", index)) {
      index += 3;
    }
    ValueSpan value = ValueSpan.read(scan, index);
    if (!value.isQuoted()) {
      return;
    }
    if (assignment.isFlag()) {
      assignment.markFlagValue(value);
    } else if (assignment.type() == SecretNameType.AUTHORIZATION
        && value.getText(scan).contains(" ")) {
      HeaderValueMasker.markCredentials(assignment, index);
    } else {
      assignment.markArgument(value);
    }
  }

  private static void markAfterWhitespace(SecretAssignment assignment, int index) {
    ScanContext scan = assignment.scan();
    char first = scan.charAt(index);
    Matcher copula =
        "fiwtbBs".indexOf(first) < 0 ? null : COPULA.matchAt(scan.text, assignment.nameEnd());
    if (copula != null) {
      assignment.markOperand(ValueSpan.read(scan, copula.end()));
    } else if ("=|?│".indexOf(first) >= 0 || scan.text.startsWith("!=", index)) {
      // A comparison, a default or a table cell.
      int operandStart = scan.skipSpaces(scan.skipWord(index + 1, "=|?", 2));
      assignment.markOperand(ValueSpan.read(scan, operandStart));
    } else if (assignment.isFlag()) {
      assignment.markFlagValue(ValueSpan.read(scan, index));
    } else {
      assignment.markDirectiveValue(ValueSpan.read(scan, index));
    }
  }
}
