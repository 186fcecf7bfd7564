package dev.deedbook.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Content;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonReader;
import java.text.Normalizer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jsoup.parser.Parser;

/**
 * Searches JSON for a query, ignoring case, escapes, encodings, terminal codes, Unicode composition
 * and nesting in strings.
 */
final class TextSearch {
  private static final Pattern HEX_DIGEST = Pattern.compile("[0-9a-f]{64,}");
  private static final Pattern COMBINING_MARK_RUN = Pattern.compile("\\p{M}{30}");

  private static final Set<String> BUILT_IN_MEMBER_NAMES =
      Set.of("text", "target", "cwd", "input", "output", "exit_code");

  /** ECMA-48 control sequences, OSC strings such as hyperlinks, and character set selections. */
  private static final Pattern TERMINAL_CODE =
      Pattern.compile(
          "\\e(?:\\[[0-?]{0,64}+[ -/]?[@-~]|][^\\a\\e]{0,2048}+(?:\\a|\\e\\\\{1,16}+)|\\(B)");

  /** Decoding copies its input several times, so a long item is searched in overlapping windows. */
  private static final int WINDOW_BYTES = 1 << 20;

  /**
   * The maximum size of one character that is escaped, encoded and surrounded by terminal codes.
   */
  private static final int ENCODED_CHARACTER_BYTES_MAX = 256;

  private static final int BASE64_NESTING_MAX = 2;
  private static final int BASE64_RUN_LENGTH_MIN = 6;
  private static final int NESTING_MAX = 4;
  private static final char FIRST_COMBINING_MARK = '\u0300';

  /** The normalized query, and its escaped form at each level of nesting in JSON strings. */
  private final List<String> queryVariants;

  private final boolean queryContainsDigest;
  private final int overlapBytes;
  private final int base64RunLengthMin;

  TextSearch(String text) {
    String query = normalizeText(text);
    queryVariants =
        Stream.iterate(query, TextSearch::escapeJson).limit(NESTING_MAX + 1).distinct().toList();
    queryContainsDigest = HEX_DIGEST.matcher(query).find();
    overlapBytes = text.length() * ENCODED_CHARACTER_BYTES_MAX;
    base64RunLengthMin = Math.max(BASE64_RUN_LENGTH_MIN, query.length());
  }

  private static String escapeJson(String text) {
    String quoted = Json.of(text).toString();
    return quoted.substring(1, quoted.length() - 1);
  }

  /**
   * Searches the raw text of {@code content}, so also the values of duplicate members. The member
   * names that Deedbook defines are not searched.
   */
  boolean matchesContent(Content content) {
    byte[] text = content.getText();
    JsonReader reader = content.createReader();
    if (!reader.tryConsume('{')) {
      return matchesJsonBytes(text);
    }
    for (; reader.peek() == '"'; reader.tryConsume(',')) {
      String name = reader.readString();
      reader.tryConsume(':');
      if ((!BUILT_IN_MEMBER_NAMES.contains(name) && containsQueryVariant(name))
          || matchesRange(text, reader.skipValue(), reader.getPosition())) {
        return true;
      }
    }
    return false;
  }

  /** Searches JSON text, and also JSON that is only part of a string in it. */
  boolean matchesJsonBytes(byte[] json) {
    return matchesRange(json, 0, json.length);
  }

  private boolean matchesRange(byte[] json, int from, int to) {
    for (int start = from; start < to; start += WINDOW_BYTES) {
      int length = Math.min(WINDOW_BYTES + overlapBytes, to - start);
      if (matchesText(new String(json, start, length, UTF_8))) {
        return true;
      }
    }
    return false;
  }

  private boolean matchesText(String text) {
    return matchesText(text, 0);
  }

  /**
   * Searches after each step of decoding, since the query may itself contain what the next step
   * decodes.
   */
  private boolean matchesText(String text, int base64Depth) {
    var searchedVariants = new HashSet<String>();
    Predicate<String> containsQuery =
        variant -> searchedVariants.add(variant) && containsQueryVariant(variant);
    String unescaped = text.indexOf('\\') >= 0 ? EscapeDecoder.decodeEscapes(text, false) : text;
    if (containsQuery.test(text) || containsQuery.test(unescaped)) {
      return true;
    }
    String withoutTerminalCodes =
        unescaped.indexOf('\u001b') >= 0
            ? TERMINAL_CODE.matcher(unescaped).replaceAll("")
            : unescaped;
    String withoutEntities =
        withoutTerminalCodes.indexOf('&') >= 0
            ? Parser.unescapeEntities(withoutTerminalCodes, false)
            : withoutTerminalCodes;
    String decoded =
        withoutEntities.indexOf('%') >= 0
            ? EscapeDecoder.decodeEscapes(withoutEntities, true)
            : withoutEntities;
    return Stream.of(withoutTerminalCodes, withoutEntities, decoded).anyMatch(containsQuery)
        || (text.indexOf('%') >= 0 && containsQuery.test(EscapeDecoder.decodeEscapes(text, true)))
        || (base64Depth < BASE64_NESTING_MAX
            && Base64Scanner.anyMatch(
                decoded, base64RunLengthMin, segment -> matchesText(segment, base64Depth + 1)));
  }

  /** Composes and folds case. {@link String#toUpperCase} takes quadratic time on some letters. */
  private static String normalizeText(String text) {
    String composed = composeUnicode(text);
    var folded = new StringBuilder(composed.length());
    for (int index = 0; index < composed.length(); ) {
      int codePoint = composed.codePointAt(index);
      index += Character.charCount(codePoint);
      folded.appendCodePoint(Character.toLowerCase(Character.toUpperCase(codePoint)));
    }
    return folded.toString().replace("ß", "ss");
  }

  /**
   * Sorting a run of combining marks takes quadratic time, so long ones are broken up as in UAX
   * #15.
   */
  private static String composeUnicode(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= FIRST_COMBINING_MARK) {
        return Normalizer.normalize(
            COMBINING_MARK_RUN.matcher(text).replaceAll("$0\u034f"), Normalizer.Form.NFC);
      }
    }
    return text;
  }

  private boolean containsQueryVariant(String text) {
    String normalized = normalizeText(text);
    for (String variant : queryVariants) {
      if (normalized.contains(variant)) {
        return true;
      }
    }
    return false;
  }

  /** Searches the values of {@code object}, but not its member names, which the format defines. */
  boolean matchesMemberValues(JsonObject object) {
    return IntStream.range(0, object.size()).anyMatch(i -> matchesInlineValue(object.getValue(i)));
  }

  /** Searches the names and values in {@code value}, except digests in hex or as byte arrays. */
  boolean matchesInlineValue(Json value) {
    if (value instanceof JsonObject object) {
      return IntStream.range(0, object.size())
          .anyMatch(i ->
              containsQueryVariant(object.getName(i)) || matchesInlineValue(object.getValue(i)));
    }
    if (value instanceof Json.Array) {
      List<Json> items = value.asList();
      return !(items.size() == Digest.BYTES
              && items.stream().allMatch(Json.Integral.class::isInstance))
          && items.stream().anyMatch(this::matchesInlineValue);
    }
    String text = value.toString();
    return matchesText(text)
        && (queryContainsDigest || matchesText(HEX_DIGEST.matcher(text).replaceAll("")));
  }
}
