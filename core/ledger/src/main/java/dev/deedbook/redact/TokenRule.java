package dev.deedbook.redact;

/**
 * Finds a token by the prefix that its vendor gives it.
 *
 * @param bodyLengthMin the fewest characters after the prefix
 * @param punctuation what the body can have apart from letters and digits
 * @param needsRandomBody true for a prefix that identifiers also start with
 */
record TokenRule(int bodyLengthMin, String punctuation, boolean needsRandomBody)
    implements SecretRule {
  private static final int PREVIEW_LENGTH = 128;
  private static final int UNKNOWN_PREFIX_LENGTH_MAX = 48;
  private static final int UNKNOWN_BODY_LENGTH_MIN = 32;

  /** A run of letters and digits that no word of an identifier resembles. */
  private static final LazyPattern GENERATED_RUN =
      new LazyPattern(
          "(?:[A-Za-z0-9]*+[^A-Za-z0-9])*?(?:(?=[a-z]*+[A-Z0-9])[A-Za-z0-9]{8}|[a-z]{30}).*+|\\d{4}.*+");

  private static final LazyPattern VENDOR_PREFIX =
      new LazyPattern("[a-z][a-z0-9]{1,15}+|[A-Z][A-Z0-9]{2,9}+");

  /** The rest of a name such as OpenSSL's {@code sk_X509_NAME_free}. */
  private static final LazyPattern SNAKE_CASE =
      new LazyPattern("(?:(?:[A-Z0-9]{1,20}+|[a-z0-9]{1,12}+)(?:_|$)){2,}+");

  /** Prefixes of object ids and hashes. */
  private static final LazyPattern ID_PREFIX =
      new LazyPattern(
          "(?i)toolu|srvtoolu|call|msg|req|resp|user|org|run|thread|session|sess|cs|fc|rs|item|id|file|chatcmpl|pk|pub|sha\\d*+");

  static void register(KeywordIndex<SecretRule> index) {
    addPrefixes(
        index,
        new TokenRule(16, "_-", false),
        "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ gsk_ dop_v1_ doo_v1_ dor_v1_ sk_live_ sk_test_"
            + " sk_prod_ rk_live_ rk_test_ rk_prod_ shpat_ shpca_ shppa_ shpss_ sk-ant- sk-proj-"
            + " pypi-Ag GOCSPX- AGE-SECRET-KEY- AIza GR1348941 dckr_pat_ dckr_oat_ lin_api_"
            + " lin_oauth_ PMAK- NRAK- NRII- NRAA- HRKU- sq0atp- sq0csp- xkeysib- xsmtpsib- glsa_"
            + " sntryu_ rubygems_ CLOJARS_ pscale_tkn_ pscale_pw_ pscale_oauth_ tskey- nvapi-"
            + " pplx- figd_ sb_secret_ lsv2_pt_ lsv2_sk_ shippo_live_ shippo_test_ duffel_live_"
            + " duffel_test_ FLWSECK sha256~ AVNS_ CCIPAT_ CCIPRJ_ PMAT- CFPAT- api_org_ fio-u- tk-us-");
    addPrefixes(
        index,
        new TokenRule(16, "_-.", false),
        "glpat- gldt- glrt- glptt- glcbt- glft- glffct- glimt- glagent- gloas- glsoat- ya29. hvs."
            + " hvb. hvr. dp.pt. dp.st. dp.sa. dp.ct. dp.scim. dp.audit. dt0c01. dt0s01. dt0s02.");
    addPrefixes(
        index,
        new TokenRule(10, "_-", false),
        "xoxa- xoxb- xoxc- xoxe- xoxo- xoxp- xoxr- xoxs- xapp-");
    addPrefixes(
        index,
        new TokenRule(20, "_-+/=", false),
        "whsec_ ops_eyJ sntrys_ glc_ fm1a_ fm1r_ fm2_ ATATT3 ATCTT3 eyJrIjoi bedrock-api-key- xoxd-");
    addPrefixes(
        index,
        new TokenRule(20, "_-", true),
        "sk- sk_ npm_ hf_ xai- r8_ re_ sbp_ sgp_ pul- pnu_ ntn_ rdme_ rnd_ nfp_ bkua_ bkar_ bkct_ csk- key_ fo1_ ico- p8e- tvly- secret_ pat-na1- pat-na2- pat-eu1- 1//0 live_");
    addPrefixes(
        index, new TokenRule(32, "", true), "key- dapi AKCp cmVmd EZAK EZTK EAA oy2 cio 3MVG");
    addPrefixes(index, new TokenRule(32, "_-.", true), "SG. sl. pat. sat. sk.eyJ v1.0-");
    addPrefixes(index, new TokenRule(100, "+/=", true), "ABSK IQoJb3JpZ2lu FwoGZXIvYXdz");
  }

  private static void addPrefixes(KeywordIndex<SecretRule> index, TokenRule rule, String prefixes) {
    for (String prefix : prefixes.split(" ", -1)) {
      index.add(prefix, new Prefix(prefix, rule));
    }
  }

  /** The index ignores case, and a prefix does not. */
  private record Prefix(String text, TokenRule rule) implements SecretRule {
    @Override
    public void apply(ScanContext scan, int start, int end) {
      if (scan.text.startsWith(text, start) && scan.isWordStart(start)) {
        rule.apply(scan, start, end);
      }
    }
  }

  @Override
  public void apply(ScanContext scan, int start, int end) {
    int previewEnd = scan.skipWord(end, punctuation, PREVIEW_LENGTH);
    if (previewEnd - end < bodyLengthMin) {
      return;
    }
    String body = scan.text.substring(end, previewEnd);
    if (needsRandomBody
        ? (ValueHeuristics.isRandom(body) || hasLongRun(body))
            && !SNAKE_CASE.matches(body)
            && !isInsideBase64(scan, start)
        : GENERATED_RUN.matches(body) || ValueHeuristics.isRandom(body)) {
      int tokenEnd = scan.skipWord(previewEnd, punctuation, Integer.MAX_VALUE);
      scan.mask(start, scan.charAt(tokenEnd - 1) == '.' ? tokenEnd - 1 : tokenEnd);
    }
  }

  private static boolean hasLongRun(String body) {
    int runStart = Math.max(body.lastIndexOf('-'), body.lastIndexOf('_')) + 1;
    String run = body.substring(runStart);
    return run.length() >= 20 && (Ascii.containsRange(run, '0', '9') || run.length() >= 30);
  }

  /** A short prefix also occurs by chance in encoded data, after its punctuation. */
  static boolean isInsideBase64(ScanContext scan, int index) {
    return index - scan.skipWordBackward(index, "+/_-", 48) == 48
        && scan.text.substring(index - 48, index).chars().filter(Character::isUpperCase).count()
            > 10;
  }

  /**
   * Masks tokens in the layout that most vendors have adopted: a short prefix, an underscore and at
   * least 32 random characters. A hexadecimal body is more often an id or a hash.
   */
  static void markUnknownVendors(ScanContext scan) {
    String text = scan.text;
    for (int i = text.indexOf('_'); i >= 0; i = text.indexOf('_', i + 1)) {
      if (!Ascii.isAlphanumeric(scan.charAt(i + UNKNOWN_BODY_LENGTH_MIN))
          || scan.skipWord(i + 1, "", UNKNOWN_BODY_LENGTH_MIN) - i <= UNKNOWN_BODY_LENGTH_MIN) {
        continue;
      }
      int end = scan.skipWord(i + 1, "", Integer.MAX_VALUE);
      int start = scan.skipWordBackward(i, "_", UNKNOWN_PREFIX_LENGTH_MAX);
      String body = text.substring(i + 1, end);
      String vendor = text.substring(start, text.indexOf('_', start));
      if (i - start < UNKNOWN_PREFIX_LENGTH_MAX
          && VENDOR_PREFIX.matches(vendor)
          && Ascii.containsRange(body, 'g', 'z')
          && Ascii.containsRange(body, '0', '9')
          && ValueHeuristics.isRandom(body)
          && !ID_PREFIX.matches(vendor)
          && !isInsideBase64(scan, start)) {
        scan.mask(start, scan.skipWord(end, "_-", Integer.MAX_VALUE));
        i = scan.masks.nextClearBit(start) - 1;
      }
    }
  }
}
