package dev.deedbook.redact;

import java.util.BitSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/**
 * The rules that mask the ids in a ledger's keys, such as those of sessions and calls.
 *
 * <p>They are frozen with ledger format 1. An import finds a stored event by its masked id, so any
 * change here would record the event a second time. New rules belong in {@link SecretScanner}.
 */
final class IdentifierRules {
  private static final String NAME_ENDINGS =
      "password passwd passphrase _pass _pwd secret secret_key secret-key secretkey secret_key_base"
          + " token apikey api_key api-key accesskey access_key access-key privatekey private_key"
          + " private-key signing_key encryption_key master_key accountkey _auth credential"
          + " credentials";

  private static final String HEADER_NAMES = "authorization cookie";

  /** A quote, with the backslashes of up to three levels of JSON escaping. */
  private static final String QUOTE = "(?:\\\\{0,7}+[\"'`])";

  private static final String ASSIGNMENT =
      QUOTE
          + "?+\\]?+[ \\t]{0,40}+(?::[ \\t]*+(?i:str|final|optional|secret|&str|bytes)[\\w\\[\\]<>?| .]{0,40}+=(?=[ \\t]*+[bru]?+[\"'\\\\])|:=|=>|=(?!=)|:(?!:))[ \\t]{0,40}+";

  /** Rejects an expression or a type in the position of the value. */
  private static final String NOT_CODE =
      "(?!\\$[A-Za-z_{(]|[<{\\[(|>]|[\\w.]{1,80}+[(\\[](?:[\"'\\\\]|[\\w., ]{0,80}+[)\\]])|[*&]?+(?i:true|false|null|nil|none|undefined|string|str|int|bool|boolean|number|await|new)(?![\\w!@#$%^&*-]))";

  /** A quote that whitespace or punctuation follows is a closing quote. */
  private static final String QUOTED =
      "[bru]?+(?!"
          + QUOTE
          + "[\\s),;+])(?:\"((?:[^\"\\\\\\n]++|\\\\.){1,200}+)|'([^'\\n]++)|"
          + QUOTE
          + "([^\"`\\\\\\n]++))";

  /** The start of the next shell command. */
  private static final String NEXT_COMMAND = "&&|\\|\\||[;|](?:\\s|$|[\\w./-]{1,80}+[ =;])";

  private static final String VALUE =
      "(?:" + QUOTED + "|" + NOT_CODE + "((?:(?!" + NEXT_COMMAND + ")[^\\s\"'`\\\\])++))";

  /** The rest of one command, over continued lines. */
  private static final String ARGUMENTS = "(?:[^\\n;&|]|(?<=\\\\)\\n){0,200}?";

  private static final String BASE64URL = "[\\w-]";

  /** Some of these patterns backtrack, so only this many characters of an id are searched. */
  private static final int SEARCHED_LENGTH_MAX = 8192;

  /** {@code pattern} follows the keyword. The secret is its first matched group, or else both. */
  private record Rule(
      boolean isCaseSensitive, boolean needsWordStart, boolean isName, LazyPattern pattern) {}

  private static final KeywordIndex<Rule> RULES = new KeywordIndex<>();
  private static final Set<String> SECRET_NAME_ENDINGS =
      Set.of((NAME_ENDINGS + " " + HEADER_NAMES).split(" ", -1));

  static {
    addTokens(
        "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ npm_ hf_ gsk_ dop_v1_ whsec_ sk_live_ sk_test_"
            + " rk_live_ rk_test_ shpat_",
        "(?=[a-z_]*+[A-Z0-9]|[a-z]{30})[A-Za-z0-9_]{20,}+");
    addTokens(
        "sk- glpat- xai- pypi- hvs. ya29. GOCSPX-",
        "(?=[a-z-]*+[A-Z0-9]|[a-z]{30})" + BASE64URL + "{20,}+");
    addTokens("xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp- AGE-SECRET-KEY-", BASE64URL + "{10,}+");
    addTokens("AKIA ASIA", "[A-Z0-9]{16}(?![A-Za-z0-9])");
    addTokens("AIza", BASE64URL + "{35}");
    addTokens("SG.", BASE64URL + "{16,64}+\\." + BASE64URL + "{16,}+");
    addTokens("eyJ", BASE64URL + "{8,2000}+\\." + BASE64URL + "{8,}+\\." + BASE64URL + "*+");
    addRules("hooks.slack.com/services/", false, "([\\w/]++)");
    addRules(
        "-----BEGIN",
        false,
        "[ A-Z0-9]{0,30}PRIVATE KEY(?:"
            + " BLOCK)?-----((?s:.{1,16000}?)(?=-----END)|[\\w\\s+/=\\\\→:,-]++)");
    addRules(
        "://",
        false,
        "[^\\s/:@\\[\"']{0,200}+:(?![0-9]{1,5}+[/?#])([^\\s/\"']{1,500}|[^\\s@\"']{1,200}+)@");
    addRules("bearer", true, " {1,5}+(?![a-z]{1,15}+(?![\\w.~+/=-]*\\w))([\\w.~+/=-]{4,}+)");
    addRules(
        "curl", true, ARGUMENTS + "\\s(?:-u|--user)[ =]?+[\"']?+[^\\s:\"']{0,200}+:([^\\s\"']++)");
    addRules("mysql", true, ARGUMENTS + " -p(?! )" + VALUE);
    addRules("sshpass login", true, ARGUMENTS + " -p ?+" + VALUE);
    addRules("login", true, " [^\\s]{1,200}+\\s{1,40}+password (?![A-Za-z]{1,15}+(?!\\S))(\\S++)");
    addRules(
        HEADER_NAMES,
        false,
        ASSIGNMENT
            + "(?:"
            + QUOTED
            + "|"
            + NOT_CODE
            + "((?:="
            + QUOTE
            + "[^\\s\"'\\\\]{1,2000}+"
            + QUOTE
            + "|(?!&&)[^\\r\\n\"'`\\\\])++))");
    addRules(
        NAME_ENDINGS, false, ":[ \\t]*+[|>][+-]?+\\r?\\n(([ \\t]++).*+(?:\\r?\\n\\2.*+){0,200}+)");
    addRules(
        "password passphrase",
        false,
        ": ++"
            + NOT_CODE
            + "(?![bru]?+[\"'`\\\\]|[^\\n]{0,40}=)((?:(?!"
            + NEXT_COMMAND
            + "|, )[^\\r\\n\"'`\\\\])++)");
    addRules(NAME_ENDINGS + " ;pwd -key-data", false, ASSIGNMENT + VALUE);
    addRules(
        NAME_ENDINGS,
        false,
        "(?:" + QUOTE + "?+\\r?\\n[ \\t]*+value:[ \\t]*+" + VALUE + "|>([^<\\n]{1,2000}+)</)");
    addRules(
        "_KEY PASSWORD SECRET TOKEN",
        false,
        "(?<=[A-Z])(?:_(?!FILE|PATH|URL|NAME|ID|TYPE|TTL|LIMIT|COUNT)[A-Z0-9]{1,20}+){0,3}+="
            + VALUE);
    addRules("password identified", true, "(?i: by)?+ (?=')" + QUOTED);
    addRules("\"auth\"", false, ":[ \\t]*+" + QUOTED);
    addRules(
        "--password --passwd --passphrase --secret --client-secret --token --auth-token --access-token --api-key --apikey aws_secret_access_key aws_session_token",
        false,
        "[ \\t]{1,40}+(?![-=])" + VALUE);
  }

  private IdentifierRules() {}

  private static void addTokens(String keywords, String suffixRegex) {
    RULES.addAll(keywords, new Rule(true, true, false, new LazyPattern(suffixRegex)));
  }

  private static void addRules(String keywords, boolean needsWordStart, String suffixRegex) {
    var pattern = new LazyPattern(suffixRegex);
    for (String keyword : keywords.split(" ", -1)) {
      boolean isName =
          SECRET_NAME_ENDINGS.contains(keyword.toLowerCase(Locale.ROOT)) || keyword.equals("_KEY");
      RULES.add(keyword, new Rule(false, needsWordStart, isName, pattern));
    }
  }

  static void markSecrets(String id, BitSet masks) {
    String text = id.substring(0, Math.min(id.length(), SEARCHED_LENGTH_MAX));
    int secretStart = 0;
    int secretEnd = 0;
    byte[] bytes = KeywordIndex.toBytes(text);
    for (int i = RULES.findCandidate(bytes, 0); i >= 0; i = RULES.findCandidate(bytes, i + 1)) {
      Matcher match = i < secretStart || i >= secretEnd ? matchAt(text, bytes, i) : null;
      if (match != null) {
        int group = UserPattern.findSecretGroup(match);
        secretStart = group == 0 ? i : match.start(group);
        secretEnd = match.end(group);
        masks.set(secretStart, secretEnd == text.length() ? id.length() : secretEnd);
      }
    }
  }

  private static @Nullable Matcher matchAt(String text, byte[] bytes, int index) {
    for (var entry = RULES.getChain(bytes, index); entry != null; entry = entry.next) {
      Rule rule = entry.value;
      int keywordEnd = index + entry.keyword.length();
      if (entry.occursAt(text, index)
          && (!rule.isCaseSensitive || text.startsWith(entry.keyword, index))
          && (!rule.needsWordStart || isWordStart(text, index))
          && !(rule.isName && continuesInLowerCase(text, keywordEnd))) {
        Matcher match =
            rule.pattern
                .createMatcher(text)
                .region(keywordEnd, text.length())
                .useTransparentBounds(true);
        if (match.lookingAt()) {
          return match;
        }
      }
    }
    return null;
  }

  /** True for a different name with the same start, such as "tokens" or "token_count". */
  private static boolean continuesInLowerCase(String text, int index) {
    int next = text.startsWith("_", index) ? index + 1 : index;
    return next < text.length() && text.charAt(next) >= 'a' && text.charAt(next) <= 'z';
  }

  /** A word also starts after an escape such as {@code \n} or {@code %20}, or a colour code. */
  private static boolean isWordStart(String text, int index) {
    return index == 0
        || !Character.isLetterOrDigit(text.charAt(index - 1))
        || text.startsWith("\\", index - 2)
        || text.startsWith("%", index - 3)
        || (text.charAt(index - 1) == 'm'
            && index > 1
            && Character.isDigit(text.charAt(index - 2)));
  }
}
