package dev.deedbook.redact;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A text with generated secrets, from a template in {@code shapes.txt}. */
record SecretShape(String name, boolean isCommand, String text, List<String> secrets) {
  private static final Pattern GENERATOR = Pattern.compile("⟦(\\w+) (\\w+)⟧");
  private static final String LOWER_CASE = "abcdefghijklmnopqrstuvwxyz";
  private static final String UPPER_CASE = LOWER_CASE.toUpperCase(Locale.ROOT);
  private static final String DIGITS = "0123456789";
  private static final String ALPHANUMERIC = LOWER_CASE + UPPER_CASE + DIGITS;

  /** A secret has leaked if this many of its consecutive characters remain. */
  private static final int LEAK_LENGTH = 6;

  static List<SecretShape> generateAll(long seed) throws IOException {
    var random = new Random(seed);
    try (InputStream input = SecretShape.class.getResourceAsStream("shapes.txt")) {
      return Stream.of(new String(input.readAllBytes(), UTF_8).split("(?m)^(?=== |\\$ )"))
          .skip(1)
          .map(section -> parseSection(section.stripTrailing(), random))
          .toList();
    }
  }

  private static SecretShape parseSection(String section, Random random) {
    if (section.startsWith("$ ")) {
      return generate(section, true, section.substring(2), random);
    }
    int nameEnd = section.indexOf('\n');
    return generate(section.substring(3, nameEnd), false, section.substring(nameEnd + 1), random);
  }

  /** Generates the secrets of one template, with a fixed seed. */
  static SecretShape generate(String template) {
    return generate(template, false, template, new Random(1));
  }

  private static SecretShape generate(
      String name, boolean isCommand, String template, Random random) {
    var secrets = new ArrayList<String>();
    String text =
        GENERATOR
            .matcher(template)
            .replaceAll(generator -> {
              if (generator.group(1).matches("BEGIN|END")) {
                return "-----"
                    + generator.group(1)
                    + " "
                    + generator.group(2)
                    + " PRIVATE KEY-----";
              }
              secrets.add(
                  generateSecret(generator.group(1), Integer.parseInt(generator.group(2)), random));
              return Matcher.quoteReplacement(secrets.getLast());
            });
    return new SecretShape(name, isCommand, text, secrets);
  }

  private static String generateSecret(String type, int length, Random random) {
    return switch (type) {
      case "alnum" -> generateText(ALPHANUMERIC, length, random);
      case "base64" -> generateText(ALPHANUMERIC + "+/", length, random);
      case "base64url" -> generateText(ALPHANUMERIC + "-_", length, random);
      case "digits" -> generateText(DIGITS, length, random);
      case "hex" -> generateText(DIGITS + "abcdef", length, random);
      case "letters" -> generateText(LOWER_CASE + UPPER_CASE, length, random);
      case "upper" -> generateText(UPPER_CASE + DIGITS, length, random);
      case "word" -> generateText(LOWER_CASE, length, random);
      case "uuid" -> new UUID(random.nextLong(), random.nextLong()).toString();
      case "password" ->
          generateText(ALPHANUMERIC, 1, random)
              + generateText(ALPHANUMERIC + "!@#%^*_-+=.", length - 2, random)
              + generateText(DIGITS, 1, random);
      default -> throw new IllegalArgumentException("unknown generator type: " + type);
    };
  }

  private static String generateText(String alphabet, int length, Random random) {
    var text = new StringBuilder();
    random.ints(length, 0, alphabet.length()).forEach(index -> text.append(alphabet.charAt(index)));
    return text.toString();
  }

  boolean leaksIn(String redacted) {
    return secrets.stream()
        .anyMatch(secret ->
            IntStream.rangeClosed(LEAK_LENGTH, secret.length())
                .anyMatch(end -> redacted.contains(secret.substring(end - LEAK_LENGTH, end))));
  }

  /** Returns the whitespace-separated words that have no part of a secret or of a key's marker. */
  List<String> findPublicWords() {
    return Stream.of(text.split("\\s+"))
        .filter(word -> secrets.stream().noneMatch(word::contains))
        .filter(word -> !word.matches("RSA|EC|PRIVATE|KEY-.*|.*-----BEGIN"))
        .toList();
  }
}
