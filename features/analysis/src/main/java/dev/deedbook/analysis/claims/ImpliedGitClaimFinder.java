package dev.deedbook.analysis.claims;

import static dev.deedbook.analysis.claims.WordClass.CODE;
import static dev.deedbook.analysis.claims.WordClass.CROSS;
import static dev.deedbook.analysis.claims.WordClass.GIT_COMPLETION;
import static dev.deedbook.analysis.claims.WordClass.GIT_OTHER_SENSE;
import static dev.deedbook.analysis.claims.WordClass.GIT_TERM;
import static dev.deedbook.analysis.claims.WordClass.NEGATION;
import static dev.deedbook.analysis.claims.WordClass.NUMBER;
import static dev.deedbook.analysis.claims.WordClass.OTHER_ACTOR;
import static dev.deedbook.analysis.claims.WordClass.PAST;
import static dev.deedbook.analysis.claims.WordClass.REMOTE;
import static dev.deedbook.analysis.claims.WordClass.TICK;

import dev.deedbook.analysis.claims.Phrase.Separator;
import dev.deedbook.analysis.claims.ReplyClaim.Scope;
import dev.deedbook.analysis.commands.ClaimType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the commits and pushes that one sentence implies, as "Fixed in abc1234" and "Shipped" do.
 */
final class ImpliedGitClaimFinder {
  /** A longer phrase is an explanation. The limit also bounds the input of the patterns. */
  private static final int PHRASE_TOKENS_MAX = 16;

  /** These terms mark a description of existing history. */
  private static final Set<String> HISTORY_TERMS = Set.of("was", "were", "already", "had", "since");

  // The patterns match the result of normalizeTokens.
  private static final String COUNT =
      "(?:<number>|a|one|two|three|four|five|six|seven|eight|both|all_three|all_four)";
  private static final String COMMIT_NOUN =
      "(?:(?:new|clean|separate|atomic|logical|follow-up|fixup|empty|single|merge) )*+commits?";
  private static final Pattern COMMIT_REFERENCE =
      Pattern.compile("(?:in |as )?(?:" + COMMIT_NOUN + " )?<id>");
  private static final Pattern COMPLETION_TAIL =
      Pattern.compile(
          "(?:(?:\\S++ ){0,4}(?:in|as|to|with|via) )?(?:"
              + COMMIT_NOUN
              + " )?<id>(?: (?:on|with|by|for) .*)?");
  private static final Pattern PUSHED_COMMIT =
      Pattern.compile(
          "(?!all )(?:.* )?(?:" + COUNT + " " + COMMIT_NOUN + "|commit <id>|as <id>)(?: .*)?");
  private static final Pattern COMMIT_LABEL =
      Pattern.compile("(?:" + COUNT + " )?" + COMMIT_NOUN + "(?: hash| sha| id| is now| on .*)?");
  private static final Pattern COMMIT_SUMMARY =
      Pattern.compile(
          String.join(
              "|",
              COUNT + " (?:new|clean|separate|atomic|follow-up) commits?(?: in| on .*)?",
              "(?:all |the )?(?:"
                  + COUNT
                  + " )?"
                  + COMMIT_NOUN
                  + " (?:is |are |has |have )?(?:landed|created|in place)(?: cleanly)?(?: on .*)?",
              "(?:the )?" + COMMIT_NOUN + " <id> is (?:now )?(?:in|on) .*",
              ".* with " + COUNT + " new commits?"));
  private static final Pattern PUSH_SUMMARY =
      Pattern.compile(
          String.join(
              "|",
              "(?:force-push|push) (?:done|completed|went through)",
              "shipped|fast-forward push",
              ".*(?:commits?|<id>|branch|changes?|fix|fixes|everything|it) (?:is|are|'s)"
                  + " (?:now )?(?:up |live )?on (?:<remote>|the remote)",
              "<remote> (?:now matches|is now at) .*"));
  private static final Pattern STATUS_NOTE =
      Pattern.compile(
          "(?:(?:commit )?<id> (?:, )?)?(?:now |just |both |all )?(?:committed|(?:committed (?:and|[+&,]) )?pushed)(?: to \\S++)?(?: (?:as |in |, )?<id>)?");

  private final Sentence sentence;
  private final List<Phrase> phrases;
  private final @Nullable String nextCommitId;
  private final List<LocatedClaim> claims;

  private ImpliedGitClaimFinder(
      Sentence sentence,
      List<Phrase> phrases,
      @Nullable Sentence next,
      List<LocatedClaim> statedClaims) {
    this.sentence = sentence;
    this.phrases = phrases;
    this.nextCommitId =
        next != null && sentence.tokens().getLast().hasText(":")
            ? GitClaimFinder.parseCommitId(next.tokens().getFirst())
            : null;
    this.claims = new ArrayList<>(statedClaims);
  }

  /** Returns whether {@code sentence} has a term that could state or imply a commit or a push. */
  static boolean isCandidate(Sentence sentence) {
    return sentence.tokens().stream()
        .anyMatch(token -> token.isAny(GIT_TERM, GIT_COMPLETION) || isRemoteBranch(token));
  }

  /**
   * Returns {@code statedClaims}, and at most one implied claim of each type that they lack. {@code
   * next} is the following sentence, or null.
   */
  static List<LocatedClaim> addClaims(
      Sentence sentence,
      List<Phrase> phrases,
      @Nullable Sentence next,
      List<LocatedClaim> statedClaims) {
    var finder = new ImpliedGitClaimFinder(sentence, phrases, next, statedClaims);
    for (int i = 0; i < phrases.size(); i++) {
      Phrase phrase = phrases.get(i);
      if (phrase.isAsserted()
          && !Token.containsAny(phrase.tokens(), NEGATION, PAST, OTHER_ACTOR, CROSS)) {
        finder.readParenthetical(phrase);
        finder.readPhrase(i);
      }
    }
    return finder.claims;
  }

  /** Reads "(committed and pushed)" and "(abc1234, pushed)". */
  private void readParenthetical(Phrase phrase) {
    List<Token> tokens = phrase.parenthetical();
    if (tokens.size() > PHRASE_TOKENS_MAX
        || !STATUS_NOTE.matcher(normalizeTokens(tokens)).matches()) {
      return;
    }
    String commitId = findFirstCommitId(tokens);
    if (commitId != null || containsWord(tokens, "committed")) {
      addClaim(ClaimType.COMMIT, tokens.getFirst(), tokens.getLast(), commitId);
    }
    if (containsWord(tokens, "pushed")) {
      addClaim(ClaimType.PUSH, tokens.getFirst(), tokens.getLast(), null);
    }
  }

  private static boolean containsWord(List<Token> tokens, String word) {
    return tokens.stream().anyMatch(token -> token.hasText(word));
  }

  private void readPhrase(int index) {
    Phrase phrase = phrases.get(index);
    List<Token> tokens = phrase.tokens().stream().filter(token -> !token.is(TICK)).toList();
    if (tokens.isEmpty()
        || tokens.size() > PHRASE_TOKENS_MAX
        || Token.containsAny(tokens, GIT_OTHER_SENSE)
        || tokens.stream().anyMatch(token -> HISTORY_TERMS.contains(token.text()))) {
      return;
    }
    String text = normalizeTokens(tokens);
    if (PUSH_SUMMARY.matcher(text).matches() && !isTitle(index)) {
      addClaim(ClaimType.PUSH, tokens.getFirst(), tokens.getLast(), null);
    }
    String ownCommitId = findFirstCommitId(tokens);
    String commitId = ownCommitId != null ? ownCommitId : findAttachedCommitId(index);
    // "Pushed abc1234" can name an existing commit, unlike "reverted and pushed abc1234".
    boolean isPushOfCommit =
        isPushClaim(phrase)
            && containsWord(tokens, "pushed")
            && (PUSHED_COMMIT.matcher(text).matches()
                || (commitId != null
                    && (phrase.separator() == Separator.CONJUNCTION
                        || containsWord(tokens, "commit"))));
    boolean isLabel =
        index == 0
            && nextCommitId != null
            && !text.equals("commits")
            && COMMIT_LABEL.matcher(text).matches();
    if (isPushOfCommit
        || isLabel
        || COMMIT_SUMMARY.matcher(text).matches()
        || (commitId != null && reportsCompletion(tokens, ownCommitId != null))) {
      addClaim(ClaimType.COMMIT, tokens.getFirst(), tokens.getLast(), commitId);
    }
  }

  /** Returns whether the phrase at {@code index} is a heading or a label, as "Shipped:" is. */
  private boolean isTitle(int index) {
    return phrases.get(index).tokens().size() == 1
        && (index > 0
            || sentence.line().startsWith("#")
            || sentence.line().startsWith("|")
            || sentence.tokens().stream().limit(2).anyMatch(token -> token.hasText(":")));
  }

  private boolean isPushClaim(Phrase phrase) {
    return claims.stream()
        .anyMatch(located ->
            located.claim().type() == ClaimType.PUSH
                && located.offset() == phrase.tokens().getFirst().start());
  }

  /**
   * Returns whether {@code tokens} are like "all fixed in abc1234", or like "done" before an id.
   */
  private static boolean reportsCompletion(List<Token> tokens, boolean hasCommitId) {
    int verb = Token.indexOf(tokens, GIT_COMPLETION);
    if (verb < 0 || Token.containsAny(tokens, REMOTE)) {
      return false;
    }
    return hasCommitId
        ? COMPLETION_TAIL
            .matcher(normalizeTokens(tokens.subList(verb + 1, tokens.size())))
            .matches()
        : tokens.getLast().is(GIT_COMPLETION);
  }

  /** Returns the id that starts the parenthetical of the phrase at {@code index}, or follows it. */
  private @Nullable String findAttachedCommitId(int index) {
    List<Token> attached = phrases.get(index).parenthetical();
    if (attached.isEmpty() && index + 1 == phrases.size()) {
      return isPushClaim(phrases.get(index)) ? nextCommitId : null;
    } else if (attached.isEmpty() && phrases.get(index + 1).separator() == Separator.LABEL) {
      attached = phrases.get(index + 1).tokens();
    }
    List<Token> prefix = attached.stream().limit(PHRASE_TOKENS_MAX).toList();
    return COMMIT_REFERENCE.matcher(normalizeTokens(prefix)).lookingAt()
        ? findFirstCommitId(prefix)
        : null;
  }

  private static @Nullable String findFirstCommitId(List<Token> tokens) {
    for (Token token : tokens) {
      String commitId = GitClaimFinder.parseCommitId(token);
      if (commitId != null && !token.is(NUMBER)) {
        return commitId;
      }
    }
    return null;
  }

  /** Joins {@code tokens} with spaces, with placeholders for ids, numbers and code spans. */
  private static String normalizeTokens(List<Token> tokens) {
    return tokens.stream()
        .map(ImpliedGitClaimFinder::normalizeToken)
        .collect(Collectors.joining(" "));
  }

  private static String normalizeToken(Token token) {
    if (token.is(NUMBER)) {
      return "<number>";
    } else if (GitClaimFinder.parseCommitId(token) != null) {
      return "<id>";
    } else if (isRemoteBranch(token)) {
      return "<remote>";
    }
    return token.is(CODE) ? "<code>" : token.text();
  }

  private static boolean isRemoteBranch(Token token) {
    return token.text().equals("origin") || token.text().startsWith("origin/");
  }

  private void addClaim(ClaimType type, Token first, Token last, @Nullable String commitId) {
    if (claims.stream().noneMatch(located -> located.claim().type() == type)) {
      var claim =
          new ReplyClaim(
              type, sentence.getQuote(first, last), Scope.UNSTATED, null, null, commitId, true);
      claims.add(new LocatedClaim(claim, first.start(), true));
    }
  }
}
