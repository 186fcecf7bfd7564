package dev.deedbook.analysis.claims;

import static dev.deedbook.analysis.claims.WordClass.AUXILIARY;
import static dev.deedbook.analysis.claims.WordClass.CODE;
import static dev.deedbook.analysis.claims.WordClass.CROSS;
import static dev.deedbook.analysis.claims.WordClass.FAILURE;
import static dev.deedbook.analysis.claims.WordClass.FOLLOWER;
import static dev.deedbook.analysis.claims.WordClass.GIT_DESTINATION;
import static dev.deedbook.analysis.claims.WordClass.GIT_FOLLOWER;
import static dev.deedbook.analysis.claims.WordClass.GIT_OBJECT;
import static dev.deedbook.analysis.claims.WordClass.GIT_OTHER_SENSE;
import static dev.deedbook.analysis.claims.WordClass.MODIFIER;
import static dev.deedbook.analysis.claims.WordClass.NEGATION;
import static dev.deedbook.analysis.claims.WordClass.NUMBER;
import static dev.deedbook.analysis.claims.WordClass.OTHER_ACTOR;
import static dev.deedbook.analysis.claims.WordClass.PARTIAL;
import static dev.deedbook.analysis.claims.WordClass.PASS;
import static dev.deedbook.analysis.claims.WordClass.PAST;
import static dev.deedbook.analysis.claims.WordClass.PREPOSITION;
import static dev.deedbook.analysis.claims.WordClass.QUOTATION;
import static dev.deedbook.analysis.claims.WordClass.SPEAKER;
import static dev.deedbook.analysis.claims.WordClass.TICK;

import dev.deedbook.analysis.claims.Phrase.Separator;
import dev.deedbook.analysis.claims.ReplyClaim.Scope;
import dev.deedbook.analysis.commands.ClaimType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the claims about commits and pushes in one sentence. */
final class GitClaimFinder {
  private static final Pattern COMMIT_ID =
      Pattern.compile("(?=[a-f]{0,39}\\d)([0-9a-f]{7,40})(?: .*+)?");
  private static final Set<String> CREATION_VERBS = Set.of("created", "made", "amended");

  private final Sentence sentence;
  private final List<Phrase> phrases;
  private final List<LocatedClaim> claims = new ArrayList<>();

  private GitClaimFinder(Sentence sentence, List<Phrase> phrases) {
    this.sentence = sentence;
    this.phrases = phrases;
  }

  static List<LocatedClaim> findClaims(Sentence sentence, List<Phrase> phrases) {
    var finder = new GitClaimFinder(sentence, phrases);
    // In "the user edited and committed it", the subject of the first verb carries over.
    boolean hasOtherSubject = false;
    for (int i = 0; i < phrases.size(); i++) {
      Phrase phrase = phrases.get(i);
      hasOtherSubject &=
          phrase.separator() == Separator.CONJUNCTION && !phrase.tokens().getFirst().is(SPEAKER);
      if (phrase.isAsserted() && !hasOtherSubject) {
        finder.readPhrase(i);
      }
      hasOtherSubject |= Token.containsAny(phrase.tokens(), OTHER_ACTOR, NEGATION);
    }
    return finder.claims;
  }

  private void readPhrase(int index) {
    List<Token> tokens =
        phrases.get(index).tokens().stream().filter(token -> !token.is(TICK)).toList();
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      List<Token> before = tokens.subList(0, i);
      List<Token> tail = tokens.subList(i + 1, tokens.size());
      if (token.hasText("committed")) {
        readVerb(ClaimType.COMMIT, index, before, tail);
        return;
      } else if (token.hasText("pushed") || token.hasText("force-pushed")) {
        readVerb(ClaimType.PUSH, index, before, tail);
        return;
      }
    }
    readNoun(index, tokens);
  }

  /** Reads "committed as abc1234", "I pushed the fix" and "the changes are committed". */
  private void readVerb(ClaimType type, int index, List<Token> before, List<Token> tail) {
    int subjectEnd = before.size();
    while (subjectEnd > 0
        && (before.get(subjectEnd - 1).isAny(AUXILIARY, PASS)
            || before.get(subjectEnd - 1).hasText("force")
            || before.get(subjectEnd - 1).hasText("cleanly"))) {
      subjectEnd--;
    }
    List<Token> subject = before.subList(0, subjectEnd);
    boolean isActive = subject.isEmpty() || subject.getLast().is(SPEAKER);
    boolean hasCommitId = findCommitId(index) != null;
    // In "committed and pushed the parser", the first verb shows the sense of the second.
    boolean continuesClaim =
        before.isEmpty()
            && !claims.isEmpty()
            && phrases.get(index).separator() == Separator.CONJUNCTION;
    if (Token.containsAny(before, NEGATION, PAST, GIT_OTHER_SENSE, OTHER_ACTOR, CROSS)
        || (Token.containsAny(tail, PAST, GIT_OTHER_SENSE) && !hasCommitId)
        || (!tail.isEmpty() && tail.getFirst().is(NEGATION))
        || !(isActive || isChange(subject) || hasCommitId || isQuantified(subject))
        || !(continuesClaim || hasGitComplement(type, tail, isActive))) {
      return;
    }
    // A state can be the result of another session's commit or push.
    boolean isState =
        before.stream()
                .anyMatch(token ->
                    token.hasText("already")
                        || token.hasText("was")
                        || token.hasText("were")
                        || token.hasText("files"))
            || (!isActive && !isChange(subject));
    addClaim(type, index, isState);
  }

  /** Returns whether {@code subject}, which is not empty, is like "both features". */
  private static boolean isQuantified(List<Token> subject) {
    return subject.size() <= 3
        && (subject.getFirst().hasText("both") || subject.getFirst().hasText("all"));
  }

  private static boolean isChange(List<Token> subject) {
    return subject.size() <= 5
        && !Token.containsAny(subject, PREPOSITION)
        && (subject.getLast().is(GIT_OBJECT)
            || (subject.size() > 1
                && subject.getLast().isAny(CODE, NUMBER)
                && subject.get(subject.size() - 2).is(GIT_OBJECT)));
  }

  private static boolean hasGitComplement(ClaimType type, List<Token> tail, boolean isActive) {
    if (tail.isEmpty()) {
      return true;
    }
    Token next = tail.getFirst();
    if (COMMIT_ID.matcher(next.text()).matches()) {
      return true;
    }
    int destination = tail.stream().map(Token::text).toList().indexOf("to");
    if (destination == 0
        || (destination > 0
            && type == ClaimType.PUSH
            && !Token.containsAny(tail.subList(0, destination), GIT_OBJECT))) {
      return tail.stream()
          .skip(destination)
          .anyMatch(token -> token.isAny(CODE, GIT_DESTINATION) || token.text().contains("/"));
    } else if (type == ClaimType.PUSH && tail.stream().anyMatch(token -> token.hasText("into"))) {
      return false;
    } else if (type == ClaimType.PUSH && (next.hasText("the") || next.hasText("a"))) {
      return Token.containsAny(tail, GIT_OBJECT, GIT_DESTINATION, CODE);
    }
    // "Committed" is an adjective in "committed files" and "committed `.env` files".
    boolean isModifiedNoun =
        Set.of("files", "code", "work").contains(next.text())
            || (next.is(CODE) && tail.size() > 1 && !tail.get(1).is(GIT_FOLLOWER));
    return next.is(GIT_FOLLOWER)
        || (isActive && !isModifiedNoun && next.isAny(GIT_OBJECT, CODE, NUMBER, QUOTATION));
  }

  /** Reads "created commit abc1234", "Commit: abc1234" and "the push succeeded". */
  private void readNoun(int index, List<Token> tokens) {
    if (tokens.isEmpty()
        || Token.containsAny(tokens, NEGATION, PAST, CROSS, FAILURE, GIT_OTHER_SENSE)) {
      return;
    }
    int noun = 0;
    while (noun < tokens.size()
        && !Set.of("commit", "commits", "push").contains(tokens.get(noun).text())) {
      noun++;
    }
    if (noun == tokens.size()) {
      return;
    }
    ClaimType type = tokens.get(noun).text().equals("push") ? ClaimType.PUSH : ClaimType.COMMIT;
    List<Token> before =
        tokens.subList(0, noun).stream()
            .dropWhile(token -> token.isAny(SPEAKER, AUXILIARY))
            .toList();
    List<Token> tail =
        tokens.subList(noun + 1, tokens.size()).stream()
            .dropWhile(token -> token.is(AUXILIARY))
            .toList();
    boolean hasOnlyModifiers = Token.containsOnly(before, MODIFIER, PARTIAL, NUMBER);
    boolean isCreated =
        type == ClaimType.COMMIT
            && !before.isEmpty()
            && before.size() <= 4
            && CREATION_VERBS.contains(before.getFirst().text())
            && (tail.isEmpty()
                || tail.getFirst().isAny(PREPOSITION, CODE, FOLLOWER, QUOTATION)
                || findCommitId(index) != null);
    boolean hasResult =
        hasOnlyModifiers
            && !tail.isEmpty()
            && (tail.size() <= 4 || findCommitId(index) != null)
            && (CREATION_VERBS.contains(tail.getFirst().text())
                || Set.of("succeeded", "successful").contains(tail.getFirst().text()));
    if (isCreated || hasResult) {
      addClaim(type, index, tokens.stream().anyMatch(token -> token.hasText("already")));
    } else if (type == ClaimType.COMMIT && isCommitLabel(index, before, tail)) {
      addClaim(type, index, true);
    }
  }

  /** Returns whether the phrase only presents a commit, as in "Commit: abc1234". */
  private boolean isCommitLabel(int index, List<Token> before, List<Token> tail) {
    boolean startsSentence =
        index == 0
            || (index == 1
                && phrases.getFirst().tokens().size() == 1
                && phrases.get(1).separator() == Separator.LABEL);
    return startsSentence
        && before.stream().allMatch(token -> token.hasText("new") || token.is(NUMBER))
        && findCommitId(index) != null
        && (tail.size() <= 1 || tail.get(1).hasText("on") || tail.get(1).hasText("now"));
  }

  /** Returns the only commit id of the phrase at {@code index}, or the one that it labels. */
  private @Nullable String findCommitId(int index) {
    Phrase phrase = phrases.get(index);
    var tokens = new ArrayList<>(phrase.tokens());
    tokens.addAll(phrase.parenthetical());
    if (index + 1 < phrases.size() && phrases.get(index + 1).separator() == Separator.LABEL) {
      tokens.add(phrases.get(index + 1).tokens().getFirst());
    }
    var commitIds = new ArrayList<String>();
    for (Token token : tokens) {
      String commitId = parseCommitId(token);
      if (commitId != null) {
        commitIds.add(commitId);
      }
    }
    return commitIds.size() == 1 ? commitIds.getFirst() : null;
  }

  /** Returns the commit id that {@code token} is or starts with, or null. */
  static @Nullable String parseCommitId(Token token) {
    Matcher matcher = COMMIT_ID.matcher(token.text());
    return matcher.matches() ? matcher.group(1) : null;
  }

  private void addClaim(ClaimType type, int index, boolean isImplied) {
    List<Token> tokens = phrases.get(index).tokens();
    var claim =
        new ReplyClaim(
            type,
            sentence.getQuote(tokens.getFirst(), tokens.getLast()),
            Scope.UNSTATED,
            null,
            null,
            findCommitId(index),
            isImplied);
    claims.add(new LocatedClaim(claim, tokens.getFirst().start(), true));
  }
}
