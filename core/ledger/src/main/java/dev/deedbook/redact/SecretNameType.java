package dev.deedbook.redact;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** What the name of a variable, member, header or flag says about its value. */
enum SecretNameType {
  NONE,
  /** A name such as {@code maps_key}: the value is a secret if it looks generated. */
  POSSIBLE,
  /** A name such as {@code pass}: the value is a secret if it mixes letters and digits. */
  PROBABLE,
  /** A key or a token. */
  SECRET,
  /** A secret that people choose, and that can therefore be one or more ordinary words. */
  PASSWORD,
  AUTHORIZATION,
  COOKIE;

  static final int LENGTH_MAX = 80;

  /** Every name that {@link #classify} accepts has one of these. */
  static final String KEYWORDS =
      "pass pwd _pw -pw .pw dpw tpw secret token key auth cred cookie _pat -pat salt psk mnemonic bearer"
          + " license login crumb _api";

  private static final Set<String> NEUTRAL_SUFFIXES =
      createSet(
          "prod production dev staging test live old new value data base hex str string plain raw b");
  private static final Set<String> METADATA_SUFFIXES =
      createSet(
          "file path dir url uri endpoint name id ids type ttl limit count length size ref arn env"
              + " header prefix fingerprint digest sha hash checksum version");
  private static final Set<String> SECRET_KEY_QUALIFIERS =
      createSet("api secret access private signing encryption master account");
  private static final Set<String> PROBABLE_KEY_QUALIFIERS =
      createSet(
          "app application auth client consumer license licence shared preshared subscription admin"
              + " hmac jwt deploy write unseal recovery priv enc");
  private static final Set<String> PUBLIC_KEY_QUALIFIERS =
      createSet(
          "public pub publishable host verifier verifying cache sort partition foreign idempotency"
              + " object row dedupe dedup lookup map index storage");
  private static final Set<String> PUBLIC_TOKEN_QUALIFIERS =
      createSet(
          "page continuation cancellation cancel progress eos bos pad unk sep cls mask max per"
              + " first last next prev previous start end open close");
  private static final Set<String> PASSWORD_QUALIFIERS =
      createSet(
          "db database sql mysql pg redis smtp mail ftp admin user root auth proxy ssh key store");
  private static final Set<String> SWITCH_PREFIXES =
      createSet("no ask with use has is show skip prompt");
  private static final Set<String> SECRET_WORDS =
      createSet(
          "password passwords passwd secret secrets token tokens apikey key keys credential credentials");

  private static final KeywordIndex<SecretNameType> KEYWORD_INDEX = new KeywordIndex<>();

  static {
    KEYWORD_INDEX.addAll(KEYWORDS, POSSIBLE);
  }

  private static Set<String> createSet(String words) {
    return Set.of(words.split(" ", -1));
  }

  /** Whether any literal value under this name is a secret. */
  boolean isCertain() {
    return compareTo(SECRET) >= 0;
  }

  /** Whether {@code value}, which is known to be a literal, is a secret under this name. */
  boolean isSecretValue(String value) {
    return switch (this) {
      case NONE -> false;
      case POSSIBLE -> ValueHeuristics.isRandom(value) && !isLocation(value);
      case PROBABLE -> ValueHeuristics.isCredentialLike(value) && !isLocation(value);
      case SECRET, PASSWORD, AUTHORIZATION, COOKIE -> true;
    };
  }

  private static boolean isLocation(String value) {
    return value.contains("://") || ValueHeuristics.isPath(value);
  }

  /** A fast prefilter for whether {@link #classify} can match {@code name}. */
  static boolean hasKeyword(String name) {
    return name.length() <= LENGTH_MAX
        && KEYWORD_INDEX.findCandidate(KeywordIndex.toBytes(name + " "), 0) >= 0;
  }

  static SecretNameType classify(String name) {
    if (name.length() > LENGTH_MAX) {
      return NONE;
    }
    if (name.endsWith("-key-data")) {
      return SECRET;
    }
    List<String> words = splitWords(name);
    while (words.size() > 1 && NEUTRAL_SUFFIXES.contains(words.getLast())) {
      words.removeLast();
    }
    if (words.isEmpty() || (words.size() == 2 && SWITCH_PREFIXES.contains(words.getFirst()))) {
      return NONE;
    }
    String last = words.getLast();
    String qualifier = words.size() > 1 ? words.get(words.size() - 2) : "";
    boolean isUpperCase = isEnvironmentVariable(name);
    if (last.endsWith("password") || last.endsWith("passwd") || last.endsWith("passphrase")) {
      return PASSWORD;
    } else if (last.endsWith("secret") || last.equals("credential") || last.equals("credentials")) {
      return SECRET;
    } else if (last.endsWith("token")) {
      return PUBLIC_TOKEN_QUALIFIERS.contains(qualifier) ? NONE : SECRET;
    } else if (last.endsWith("key")) {
      return classifyKey(last.equals("key") ? qualifier : last.substring(0, last.length() - 3));
    }
    return switch (last) {
      case "authorization" -> AUTHORIZATION;
      case "cookie" -> COOKIE;
      case "pwd",
          "passcode",
          "mnemonic",
          "storepass",
          "keypass",
          "dbpass",
          "sshpass",
          "requirepass",
          "masterauth",
          "bindpw",
          "rootpw" ->
          last.equals("mnemonic") && !isUpperCase ? PROBABLE : PASSWORD;
      case "pass", "pw" ->
          PASSWORD_QUALIFIERS.contains(qualifier) || (isUpperCase && !qualifier.isEmpty())
              ? PASSWORD
              : PROBABLE;
      case "auth" -> name.endsWith("_auth") || name.endsWith("_AUTH") ? SECRET : PROBABLE;
      case "psk" -> SECRET;
      case "creds", "cred", "bearer" -> PROBABLE;
      case "pat", "salt", "license", "login", "crumb", "api" -> POSSIBLE;
      case "id" -> qualifier.equals("secret") ? POSSIBLE : NONE;
      default ->
          METADATA_SUFFIXES.contains(last)
                  || words.contains("public")
                  || Collections.disjoint(words, SECRET_WORDS)
              ? NONE
              : POSSIBLE;
    };
  }

  private static SecretNameType classifyKey(String qualifier) {
    if (SECRET_KEY_QUALIFIERS.contains(qualifier) || qualifier.endsWith("api")) {
      return SECRET;
    }
    return PROBABLE_KEY_QUALIFIERS.contains(qualifier)
        ? PROBABLE
        : PUBLIC_KEY_QUALIFIERS.contains(qualifier) ? NONE : POSSIBLE;
  }

  /** Whether the last part of {@code name}, after any dot or hyphen, is in upper case. */
  static boolean isEnvironmentVariable(String name) {
    int start = Math.max(name.lastIndexOf('.'), name.lastIndexOf('-')) + 1;
    return !Ascii.containsRange(name.substring(start), 'a', 'z');
  }

  /** Splits at punctuation, digits and camel-case boundaries, into words in lower case. */
  private static List<String> splitWords(String name) {
    var words = new ArrayList<String>();
    int start = 0;
    for (int i = 0; i <= name.length(); i++) {
      char c = i < name.length() ? name.charAt(i) : ' ';
      boolean isLetter = Ascii.isLowerCase(c) || Ascii.isUpperCase(c);
      if (!isLetter || (i > 0 && Ascii.isUpperCase(c) && Ascii.isLowerCase(name.charAt(i - 1)))) {
        if (i > start) {
          words.add(name.substring(start, i).toLowerCase(Locale.ROOT));
        }
        start = isLetter ? i : i + 1;
      }
    }
    return words;
  }
}
