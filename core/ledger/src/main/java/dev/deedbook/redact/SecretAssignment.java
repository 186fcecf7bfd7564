package dev.deedbook.redact;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;

/** The name of a secret in a text. It decides whether a value after it is a literal or code. */
record SecretAssignment(
    ScanContext scan, String name, SecretNameType type, int nameStart, int nameEnd) {
  private static final String IDENTIFIER = "[A-Za-z_$][\\w$]*+";
  private static final String ACCESSOR = "(?:[?!]?\\.|::|->)";

  /** A call, an index, a generic type, a literal of a collection or an operator. */
  private static final LazyPattern EXPRESSION =
      new LazyPattern(
          "[*&!(\\[\\]{@]*+"
              + IDENTIFIER
              + "(?:"
              + ACCESSOR
              + IDENTIFIER
              + ")*+(?:::)?+!?+[(\\[{<](?:[\\w.&*:|(\\[!-]*+(?:[\\s,=)\\]}>\"'\\\\]|$))"
              + "|[&*]?+[(\\[{]++[\\w.$&*]*+(?:[\\s,:)\\]}\"'\\\\]|$)|[^\\w\\s]{1,3}+(?:[\\s\"'\\\\]|$)|/[\\^(\\[\\\\]|!(?:Ref|Sub|vault)");

  private static final LazyPattern REFERENCE =
      new LazyPattern("[*&!@:]*+" + IDENTIFIER + "(?:" + ACCESSOR + IDENTIFIER + ")*+[?!:.]?+");
  private static final LazyPattern MEMBER_ACCESS = new LazyPattern(".+?" + ACCESSOR + ".++");
  private static final LazyPattern CONSTANT_NAME =
      new LazyPattern("_?+[A-Z][A-Z0-9]*+(?:_[A-Z]++)++|[A-Z]++_\\w++,\\w++");

  /**
   * Camel case or snake case. People start passwords with "my" or "super", and variables rarely.
   */
  private static final LazyPattern VARIABLE_NAME =
      new LazyPattern("(?!my|super)[*&_a-z]++(?:(?<=_[a-z]{1,20})|[A-Z]).*+");

  private static final LazyPattern SECRET_WORD =
      new LazyPattern("(?i).*?(?:pass|pwd|secret|tok|key|auth|cred|cookie).*+");

  /** Directives of Redis and OpenLDAP, whose argument is a password even if it has no digit. */
  private static final Set<String> PASSWORD_DIRECTIVES =
      Set.of("requirepass", "masterauth", "bindpw", "rootpw");

  /** A search whose pattern is the name, so that a file follows. */
  private static final LazyPattern SEARCH_COMMAND =
      new LazyPattern(
          "(?:^|[\\s;|&(\"'])(?:[ef]?grep|rg|ag|ack|findstr)(?: ++-\\S++(?: \\d++)?+)*+ ++[\"']?+$");

  /** The --password of these programs takes no value. */
  private static final LazyPattern PROMPTING_COMMAND =
      new LazyPattern("\\b(?:psql|pg_\\w++|mysql\\w*+|mariadb) [^;|&]*+$");

  private static final LazyPattern SETTER_COMMAND =
      new LazyPattern(
          "(?:\\b(?:set|SET|setx|setenv|ENV|SetEnv)(?: -\\w++)*+ \\S*+|\\b(?:machine|login) \\S++\\s++)$");

  /** The further words of a YAML scalar, up to a comment or a shell operator. */
  private static final LazyPattern REMAINING_WORDS =
      new LazyPattern(
          "(?: [^\\s#;|&<>`$\"'\\\\=(){},-][^\\s;|&<>`$\"\\\\=(){}]*+){1,30}+(?= *+(?:[\\r\\n#\"]|$))");

  boolean isFlag() {
    return name.startsWith("-");
  }

  /** Whether the name is the first word of a line, or of a string in JSON. */
  boolean startsLine() {
    return scan.text.startsWith("\":\"", nameStart - 3)
        || scan.charAt(nameStart - 1) == '→'
        || nameStart <= PrefixedLine.findEnclosing(scan.text, nameStart).contentStart();
  }

  /**
   * Masks the value after {@code =} or {@code :}.
   *
   * @param isUnspacedEquals whether the separator is an {@code =} with no spaces, as in a shell or
   *     a URL
   */
  void markAssigned(ValueSpan value, boolean isUnspacedEquals) {
    if (value.isEmpty()) {
      return;
    }
    String text = value.getText(scan);
    // Neither an environment variable nor a parameter of a URL or a connection string is code.
    boolean isVariable =
        isUnspacedEquals
            && (SecretNameType.isEnvironmentVariable(name)
                || (type.isCertain() && ";?&".indexOf(scan.charAt(nameStart - 1)) >= 0));
    boolean isCertain =
        type.isCertain()
            || (isVariable
                && (name.contains("_KEY") || type == SecretNameType.PROBABLE)
                && text.length() > 5
                && !name.contains("KEYS"));
    if (!isCertain && !type.isSecretValue(text)) {
      return;
    }
    if (value.isQuoted()) {
      if (isSecretString(text)) {
        value.mask(scan);
      }
    } else if (!maskPassphrase(value, isUnspacedEquals)
        && isSecretWord(value, text, isUnspacedEquals, isVariable)
        && (isUnspacedEquals || (!isSearchPattern() && !startsSentence(value, text)))) {
      value.mask(scan);
    }
  }

  /** Masks a YAML scalar of several words, and returns whether {@code value} starts one. */
  private boolean maskPassphrase(ValueSpan value, boolean isUnspacedEquals) {
    Matcher words =
        isUnspacedEquals || type != SecretNameType.PASSWORD
            ? null
            : REMAINING_WORDS.matchAt(scan.text, value.end());
    if (words == null || !startsLine()) {
      return false;
    }
    String first = value.getText(scan);
    String phrase = first + words.group();
    boolean isPassphrase =
        !ValueHeuristics.isProse(phrase)
            && !phrase.toLowerCase(Locale.ROOT).contains("password")
            && isSecretWord(value, first, true, false);
    if (isPassphrase) {
      new ValueSpan(value.start(), words.end(), true).mask(scan);
    }
    return isPassphrase;
  }

  /** Whether {@code value} is an ordinary word that more text follows, as in a doc comment. */
  private boolean startsSentence(ValueSpan value, String text) {
    char next = scan.charAt(value.end() + 1);
    return scan.charAt(value.end()) == ' '
        && (Ascii.isAlphanumeric(next) || "\"(".indexOf(next) >= 0)
        && Ascii.containsRange(text, 'a', 'z')
        && !(type == SecretNameType.PASSWORD || text.length() >= 12
                ? SecretNameType.PROBABLE
                : SecretNameType.POSSIBLE)
            .isSecretValue(text);
  }

  /** Masks a value in a position where ordinary words are as likely as secrets. */
  void markArgument(ValueSpan value) {
    String text = value.getText(scan);
    if ((type == SecretNameType.PASSWORD ? SecretNameType.PROBABLE : getArgumentType(text))
            .isSecretValue(text)
        && (value.isQuoted() ? isSecretString(text) : isSecretWord(value, text, false, false))
        && !isSearchPattern()) {
      value.mask(scan);
    }
  }

  /** Masks what a sentence or a comparison equates the name with. */
  void markOperand(ValueSpan value) {
    if (type == SecretNameType.PASSWORD
        && value.isQuoted()
        && scan.charAt(value.start() - 1) != '`') {
      markAssigned(value, false);
    } else {
      markArgument(value);
    }
  }

  private SecretNameType getArgumentType(String text) {
    return type == SecretNameType.SECRET && text.length() >= 12
        ? SecretNameType.PROBABLE
        : SecretNameType.POSSIBLE;
  }

  void markFlagValue(ValueSpan value) {
    String text = value.getText(scan);
    boolean isMetavariable = name.toUpperCase(Locale.ROOT).replace('-', '_').contains(text);
    // Help output has a column of descriptions, and a diff puts a hyphen before any word.
    boolean isAmbiguous =
        scan.text.startsWith("  ", nameEnd)
            || (!name.startsWith("--") && scan.charAt(nameStart - 1) != ' ');
    if (text.startsWith("-")
        || isMetavariable
        || ValueHeuristics.isProse(text)
        || (type != SecretNameType.PASSWORD && startsSentence(value, text))) {
      return;
    }
    if (isAmbiguous || !type.isCertain() || followsOnLine(PROMPTING_COMMAND) || isSearchPattern()) {
      markDirectiveValue(value);
    } else if (value.isQuoted() ? isSecretString(text) : isSecretWord(value, text, true, true)) {
      value.mask(scan);
    }
  }

  /**
   * Masks a value that only whitespace separates from its name, as in netrc, SQL and Dockerfiles.
   */
  void markDirectiveValue(ValueSpan value) {
    String text = value.getText(scan);
    if (type.isCertain()
        && !value.isEmpty()
        && !text.startsWith("-")
        && !ValueHeuristics.isProse(text)
        && (value.isQuoted()
            ? type == SecretNameType.PASSWORD
                && (name.endsWith("PASSWORD")
                    || scan.charAt(value.start() - 1) == '\''
                    || startsLine())
            : endsStatement(value)
                && (followsOnLine(SETTER_COMMAND)
                    || followsNetrcLogin()
                    || isPasswordDirective()))) {
      markAssigned(value, true);
    } else if (type != SecretNameType.POSSIBLE || normalize(name).endsWith("key")) {
      // With any other such name, this is a declaration: a type and then an identifier.
      markArgument(value);
    }
  }

  private boolean endsStatement(ValueSpan value) {
    return "\0\r\n;&|".indexOf(scan.charAt(scan.skipSpaces(value.end()))) >= 0;
  }

  private boolean isPasswordDirective() {
    return PASSWORD_DIRECTIVES.contains(name) && startsLine();
  }

  private boolean followsNetrcLogin() {
    if (!name.endsWith("password") || !startsLine()) {
      return false;
    }
    PrefixedLine previous = PrefixedLine.findEnclosing(scan.text, nameStart).findPrevious();
    return previous != null
        && (previous.startsWith("login ")
            || previous.startsWith("machine ")
            || previous.startsWith("user "));
  }

  boolean isSearchPattern() {
    return followsOnLine(SEARCH_COMMAND);
  }

  private boolean followsOnLine(LazyPattern command) {
    int start = Math.max(nameStart - 100, PrefixedLine.findStart(scan.text, nameStart));
    return command.createMatcher(scan.text).region(start, nameStart).find();
  }

  private boolean isSecretString(String text) {
    if (type == SecretNameType.PASSWORD) {
      return !(text.length() > 20 && ValueHeuristics.isProse(text) && SECRET_WORD.matches(text));
    }
    // Lexers call their words and operators tokens, and constants hold the names of secrets.
    return text.length() >= 3
        && !ValueHeuristics.isKeyword(text)
        && !ValueHeuristics.isPath(text)
        && !(text.contains(" ") && ValueHeuristics.isProse(text))
        && !(text.length() < 40 && normalize(name).endsWith(normalize(text)));
  }

  private static String normalize(String name) {
    return name.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
  }

  private boolean isSecretWord(
      ValueSpan value, String text, boolean isUnspacedEquals, boolean isVariable) {
    if (ValueHeuristics.isKeyword(text)
        || ValueHeuristics.isPath(text)
        || (EXPRESSION.matchAt(scan.text, value.start()) != null
            && !(isVariable && isUnbalanced(text)))) {
      return false;
    }
    if (text.length() < 4 && !Ascii.containsRange(text, 'A', 'z')) {
      return false;
    }
    if (isVariable || (ValueHeuristics.isRandom(text) && !text.endsWith("Key"))) {
      return true;
    }
    if (!isUnspacedEquals && CONSTANT_NAME.matches(text)) {
      return false;
    }
    if (!REFERENCE.matches(text)) {
      return text.length() >= (type == SecretNameType.PASSWORD || isUnspacedEquals ? 3 : 6);
    }
    return isSecretIdentifier(value, text, isUnspacedEquals);
  }

  /** Decides on a value that has the syntax of a variable or a member access. */
  private boolean isSecretIdentifier(ValueSpan value, String text, boolean isUnspacedEquals) {
    char next = scan.charAt(value.end());
    boolean isInCode = next == ',' || next == ')' || (next == ';' && !isUnspacedEquals);
    boolean hasDigit = Ascii.containsRange(text, '0', '9');
    boolean namesSecret = SECRET_WORD.matches(text);
    if (MEMBER_ACCESS.matches(text)
        && (isInCode
            || !hasDigit
            || (namesSecret && !Ascii.isDigit(text.charAt(text.length() - 1))))) {
      return false;
    }
    if (hasDigit) {
      return !(namesSecret && isInCode && !isTypeName(text))
          && (isUnspacedEquals || type == SecretNameType.PASSWORD || text.length() >= 6);
    }
    // No variable has a hyphen in its name, so such a name is a header or a configuration key.
    if (name.lastIndexOf('-') > 0 && name.indexOf('.') < 0 && !isInCode) {
      return true;
    }
    boolean isVariableName =
        (normalize(name).endsWith(normalize(text))
                && !(type == SecretNameType.PASSWORD
                    && text.equals("password")
                    && scan.charAt(nameEnd) == ':'))
            || CONSTANT_NAME.matches(text)
            || (namesSecret && VARIABLE_NAME.matches(text));
    if (isInCode || (isVariableName && !SecretNameType.isEnvironmentVariable(name))) {
      return false;
    }
    // An ordinary word is a secret only as the whole value of a configuration entry.
    return isUnspacedEquals
        || (type == SecretNameType.PASSWORD
            ? endsStatement(value) || startsLine()
            : endsStatement(value)
                && startsLine()
                && !(namesSecret && isTypeName(text))
                && (!normalize(name).endsWith("token")
                    || name.contains("_")
                    || text.length() >= 16));
  }

  private static boolean isTypeName(String text) {
    return Ascii.isUpperCase(text.charAt(0));
  }

  private static boolean isUnbalanced(String text) {
    return Ascii.containsRange(text, '0', '9')
        && (text.startsWith("(") || text.indexOf('.') < 0)
        && !text.endsWith(")")
        && !text.endsWith("]")
        && !text.endsWith("(");
  }
}
