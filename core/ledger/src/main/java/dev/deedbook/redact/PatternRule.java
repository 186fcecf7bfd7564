package dev.deedbook.redact;

import java.util.regex.Matcher;

/**
 * Finds a secret by the fixed syntax around it, as in URLs and connection strings. The pattern
 * starts at the keyword, and the secret is its first group that took part.
 *
 * @param extension which characters before and after that group also belong to the secret
 */
record PatternRule(LazyPattern pattern, SecretNameType valueFilter, Extension extension)
    implements SecretRule {
  enum Extension {
    NONE,
    /** The letters and digits before the keyword. */
    PRECEDING_WORD,
    /** The rest of a token that is longer than a pattern may read. */
    REST_OF_TOKEN,
    /** The group only starts the secret, which is the whole {@link ValueSpan} there. */
    VALUE
  }

  /** A character of a password in a URL or a connection string. */
  private static final String PASSWORD = "(?:[^\\s\"'`\\\\/@;|&$]|[;|&$](?![\\s&|(]))";

  private static final String STRING = "[\"']([^\"'\\n]++)[\"']";
  private static final String ARGUMENT = "(?:[\"'][^\"'\\n]*+[\"']|[\\w.]++), *+";

  static void register(KeywordIndex<SecretRule> index) {
    registerTokens(index);
    registerUrls(index);
    registerConnectionStrings(index);
    registerCalls(index);
  }

  private static void registerTokens(KeywordIndex<SecretRule> index) {
    // A JSON Web Token, whose first two parts can be long.
    index.add(
        "eyJ",
        createRule(
            "(?<![A-Za-z0-9]{4})(eyJ[\\w-]{8,}+(?:\\.[\\w-]{8,}+(?:\\.|$)|\\.\\.[\\w-]{8}|(?<=[\\w-]{990})))",
            SecretNameType.SECRET, Extension.REST_OF_TOKEN));
    // The secret access key often follows the key's id, which the second rule then masks.
    add(index, "AKIA ASIA", "A[A-Z0-9]{19}[\"']?+[,:\\s]++[\"']?+([\\w+/]{40})(?![\\w+/=])");
    index.addAll(
        "unseal recovery",
        createRule(
            "\\w++(?: Key \\d++:)?+ ++([\\w+/=]++)", SecretNameType.POSSIBLE, Extension.NONE));
    add(
        index,
        "AKIA ASIA ABIA ACCA",
        "(?<![A-Za-z0-9])((?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16})(?![A-Za-z0-9])");

    add(index, "LTAI", "(?<![\\w+/])(LTAI[A-Za-z0-9]{12,20}+)(?![\\w+/])");
    add(index, "API-", "(?<!\\w)(API-[A-Z0-9]{26,32}+)(?!\\w)");
    index.add(
        "NRAL",
        createRule(
            "(?<=[0-9a-z]{36})(NRAL)(?!\\w)", SecretNameType.SECRET, Extension.PRECEDING_WORD));
    add(index, "00D", "(?<!\\w)00D\\w{12}!([\\w.]{80,}+)");
    add(index, "A3-", "(?<!\\w)(A3-[A-Z0-9]{6}(?:-[A-Z0-9]{5,11}+){4,5}+)");
    // Terraform Cloud, Microsoft Entra, Telegram, Mailchimp and Azure put their marker inside.
    index.add(
        ".atlasv1.",
        createRule(
            "(\\.atlasv1\\.[\\w=-]{40,}+)", SecretNameType.SECRET, Extension.PRECEDING_WORD));
    index.addAll(
        "7Q~ 8Q~",
        createRule(
            "(\\dQ~[\\w~.-]{31,34}+)(?![\\w~])", SecretNameType.SECRET, Extension.PRECEDING_WORD));
    add(index, ":AA", "(?<=\\d{8}):(AA[\\w-]{32,34}+)(?![\\w-])");
    index.add(
        "-us",
        createRule(
            "(?<=[0-9a-f]{32})(-us\\d{1,2}+)(?!\\w)",
            SecretNameType.SECRET,
            Extension.PRECEDING_WORD));
    index.addAll(
        "JQQJ99 +ASt AzCa AZDO",
        createRule(
            "(?<=[\\w+/]{20})((?:JQQJ99|\\+ASt|AzCa|AZDO)[\\w+/]{4,40}+=*+)(?![\\w+/])",
            SecretNameType.SECRET,
            Extension.PRECEDING_WORD));
    // Password hashes in crypt(3) form.
    add(
        index,
        "$2a$ $2b$ $2y$ $1$ $5$ $6$ $y$ $8$ $9$ $apr1$ $argon2 $pbkdf2 $scrypt$ $krb5",
        "\\$[\\w-]++\\$([\\w./=,$+@:]{23,}[\\w./=+])");
    add(
        index,
        "bearer",
        "(?<![A-Za-z])(?i:bearer) {1,5}+(?![a-z_]++=\\S{2}|[A-Za-z][a-z-]{0,18}+(?![\\w~+/=])(?!\\.\\w)|[\\w./-]+\\.(?:log|txt|md)\\b)([\\w.~+/=-]{4,}+)",
        Extension.REST_OF_TOKEN);
    index.add(
        "Basic ",
        createRule(
            "(?<![A-Za-z])Basic ([A-Za-z0-9+/]{16,}+=*+)(?![\\w-])",
            SecretNameType.POSSIBLE,
            Extension.NONE));
  }

  private static void registerUrls(KeywordIndex<SecretRule> index) {
    add(
        index,
        "://",
        "://(?=[^\\s@]{1,400}+@)[^\\s/:\\[\"'`;|&]{0,200}+:(?![0-9]{1,5}+[/?#])((?:"
            + PASSWORD
            + "|@){1,200}|(?:"
            + PASSWORD
            + "|/){1,200}+)@");
    index.add(
        "://",
        createRule(
            "://([\\w-]{20,}+)(?::(?:x-oauth-basic)?+)?+@",
            SecretNameType.POSSIBLE,
            Extension.NONE));
    index.addAll(
        "sig= signature= code= jwt= sessionid= sessid= sid= ticket=",
        createRule(
            "(?:(?<=[?&;])|(?<=[?&][\\w-]{1,12})(?=[Ss]ignature))\\w++=([\\w%+/=.~-]{16,}+)",
            SecretNameType.POSSIBLE, Extension.NONE));
    add(
        index,
        "hooks.slack.com/",
        "[\\w.]++/(?:services|workflows|triggers|commands|actions)/([\\w/+]{8,}+)");
    add(index, "/webhookb2/ office.com/webhook/", "[\\w.]*+/\\w++/([\\w@/-]{36,}+)");
    add(index, "hooks.zapier.com/", "[\\w.]++/hooks/catch/\\d++/(\\w++)");
    index.addAll(
        "hook/ hooks/ hook. /with/key/ hc-ping.com/ infura.io/ alchemy.com/ alchemyapi.io/ quiknode.pro/ pagerduty.com/integration/",
        createRule(
            "(?:[\\w.-]{0,24}+/){1,6}?([\\w-]{20,}+)(?![\\w.]|/\\w{12})",
            SecretNameType.POSSIBLE,
            Extension.NONE));
    add(index, "otpauth-migration:", "[\\w-]++://offline\\?data=([\\w%+/=]++)");
  }

  private static void registerConnectionStrings(KeywordIndex<SecretRule> index) {
    // Oracle's user/password@database, in a JDBC URL or as an argument.
    add(index, "jdbc:oracle:", "\\w++:\\w++:\\w++:\\w++/(" + PASSWORD + "{1,200}+)@");
    add(
        index,
        "sqlplus expdp impdp sqlldr",
        "\\w++(?: -\\w++)*+ (?:userid=)?+[\"']?+\\w++/(" + PASSWORD + "{1,200}+)");
    index.addAll("@tcp( @unix(", new PrecedingPassword());
    // The five fields of a line in .pgpass, from the port on.
    var pgpass =
        createRule(
            "(?<=[\\w*]):(?:\\d{4,5}+|\\*):(?!(?:\\p{XDigit}{4}:){2})[\\w*-]++:[\\w*.@-]++:([^\\s\"']{1,100}+)(?=[\"']| *+(?:[\\r\\n>]|$))",
            SecretNameType.PASSWORD, Extension.VALUE);
    index.addAll(":*: :54 :55 :64 :65 :1543 :2506 :2625", pgpass);
  }

  private static void registerCalls(KeywordIndex<SecretRule> index) {
    add(
        index,
        "auth=( auth:( BasicAuth( basic_auth( Credential( Credentials( .login( .authenticate( PasswordAuthentication( AuthTokens.basic(",
        "[\\w.=:]++\\(" + ARGUMENT + "(?:Some\\()?+" + STRING + "(?:[).]|, *+[\"']{2})");
    add(
        index,
        "getConnection( mysqli_connect( mysqli( PDO( DirectoryEntry(",
        "\\w++\\(" + ARGUMENT + ARGUMENT + STRING);
    add(
        index,
        "identified",
        "(?i:identified(?: with \\w++)?+ by(?: password)?+) (?:"
            + STRING
            + "|(?<=BY )([\\w#$]++))");
    add(index, "snmp-server", "snmp-server community ([^\\s\"';|&]++)");
    index.add(
        "_session=",
        createRule(
            "_session=([\\w%+/=.-]{24,}+)(?<![0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})",
            SecretNameType.POSSIBLE, Extension.NONE));
    add(index, "ConvertTo-SecureString", "[\\w-]++(?: -(?:String|AsPlainText|Force))*+ " + STRING);
    add(index, "pass:", "(?<=-pass(?:in|out|word)?+ [\"']?+)pass:([^\\s\"';|&]++)");
  }

  /** Go's MySQL driver writes {@code user:password@tcp(host)}. */
  private static final class PrecedingPassword implements SecretRule {
    private static final LazyPattern CREDENTIALS =
        new LazyPattern("(?<![^\\s\"'`=/:→|│+-])[\\w.]++:((?!//)[^\\s\"'`:]++)$");

    @Override
    public void apply(ScanContext scan, int start, int end) {
      Matcher match = CREDENTIALS.createMatcher(scan.text).region(Math.max(0, start - 128), start);
      if (match.find()) {
        scan.maskLiteral(match.start(1), start);
      }
    }
  }

  private static void add(KeywordIndex<SecretRule> index, String keywords, String regex) {
    add(index, keywords, regex, Extension.NONE);
  }

  private static void add(
      KeywordIndex<SecretRule> index, String keywords, String regex, Extension extension) {
    index.addAll(keywords, createRule(regex, SecretNameType.SECRET, extension));
  }

  private static PatternRule createRule(
      String regex, SecretNameType valueFilter, Extension extension) {
    return new PatternRule(new LazyPattern(regex), valueFilter, extension);
  }

  @Override
  public void apply(ScanContext scan, int keywordStart, int keywordEnd) {
    Matcher match = pattern.matchAt(scan.text, keywordStart);
    if (match == null) {
      return;
    }
    int group = UserPattern.findSecretGroup(match);
    int start = match.start(group);
    int end = match.end(group);
    if (valueFilter.isSecretValue(match.group(group))) {
      switch (extension) {
        case NONE -> scan.maskLiteral(start, end);
        case VALUE -> ValueSpan.read(scan, start).mask(scan);
        case PRECEDING_WORD -> scan.mask(scan.skipWordBackward(start, "+/", 100), end);
        case REST_OF_TOKEN -> {
          if (!ValueHeuristics.isPlaceholder(match.group(group))) {
            scan.mask(start, scan.skipWord(end, "_-.+/=~", Integer.MAX_VALUE));
          }
        }
      }
    }
  }
}
