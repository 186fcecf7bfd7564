package dev.deedbook.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests inputs above the eager parsing limit, and chunked output. */
class LargeJsonTest {
  private static Json generateValue(Random random, int depth, int width) {
    return switch (depth == 0 ? random.nextInt(3) : 3 + random.nextInt(2)) {
      case 0 -> Json.of(random.nextInt(1000));
      case 1 -> Json.of("é\"" + random.nextInt());
      case 2 -> JsonObject.EMPTY;
      case 3 ->
          Json.arrayOf(
              IntStream.range(0, width).boxed().toList(),
              _ -> generateValue(random, depth - 1, width));
      default -> {
        JsonObject.Builder object = Json.newObject();
        IntStream.range(0, width)
            .forEach(
                _ -> object.put("k" + random.nextInt(), generateValue(random, depth - 1, width)));
        yield object.build();
      }
    };
  }

  private static String writeToString(Json value, boolean indented) {
    var text = new StringBuilder();
    JsonWriter.writeChunked(value, indented, text::append);
    return text.toString();
  }

  @ParameterizedTest
  @CsvSource({"1, 1, 150000", "2, 1, 150000", "3, 2, 500", "4, 3, 60", "5, 17, 2"})
  void roundTripsLazilyParsedTree(long seed, int depth, int width) {
    Json expected = generateValue(new Random(new SplittableRandom(seed).nextLong()), depth, width);
    Json parsed = Json.parse(writeToString(expected, true));
    assertThat(parsed.equals(expected)).isTrue();
    assertThat(parsed.toString().equals(expected.toString())).isTrue();
    assertThat(Arrays.equals(parsed.toCanonicalBytes(), expected.toCanonicalBytes())).isTrue();
  }

  @Test
  void rejectsDuplicateNameAfterEagerLimit() {
    String text =
        IntStream.range(0, 150_000)
            .mapToObj(index -> "\"" + index + "\":0")
            .collect(Collectors.joining(",", "{", ",\"149999\":1}"));
    assertThatThrownBy(() -> Json.parse(text)).hasMessageContaining("appears twice");
  }

  @Test
  void replacesLoneSurrogatesInChunkedOutput() {
    Json value =
        Json.newObject().put("\ud83d", "\ud83d\ude00 \ude00\ud83d\ud83d\ude00 \\ud83d").build();
    assertThat(Json.parse(writeToString(value, false)))
        .isEqualTo(
            Json.newObject()
                .put("\ufffd", "\ud83d\ude00 \ufffd\ufffd\ud83d\ude00 \\ud83d")
                .build());
    assertThat(value.toString()).startsWith("{\"\\ud83d\"");
  }

  @Test
  void limitsIndentationDepth() {
    byte[] text = ("[".repeat(900) + "1,".repeat(1000) + "1" + "]".repeat(900)).getBytes(UTF_8);
    assertThat(writeToString(new JsonReader(text).withTolerantDialect().readDocument(), true))
        .hasSizeLessThan(2 * text.length);
  }
}
