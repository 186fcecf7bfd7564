package dev.deedbook.json;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.testing.TestResources;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
  private static String canonicalize(String text) {
    return new String(Json.parse(text).toCanonicalBytes(), UTF_8);
  }

  @ParameterizedTest
  @ValueSource(strings = {"arrays", "french", "structures", "unicode", "values", "weird"})
  void matchesPublishedCanonicalForms(String name) {
    assertThat(
            Json.parse(TestResources.readSharedBytes("vectors/rfc8785/input/" + name + ".json"))
                .toCanonicalBytes())
        .isEqualTo(TestResources.readSharedBytes("vectors/rfc8785/output/" + name + ".json"));
  }

  @Test
  void writesNumbersAsEcmaScriptDoes() {
    assertThat(canonicalize("[10.0,-0.0,1e-7,1e20,1e21]"))
        .isEqualTo("[10,0,1e-7,100000000000000000000,1e+21]");
    assertThat(
            canonicalize(
                "[4.9e-324,1e23,2e23,0.000001,1.7976931348623157e308,-0,9007199254740993]"))
        .isEqualTo("[5e-324,1e+23,2e+23,0.000001,1.7976931348623157e+308,0,9007199254740992]");
  }

  @Test
  void sortsNamesByUtf16CodeUnits() {
    assertThat(canonicalize("{\"\ufb33\":1,\"😀\":2}")).isEqualTo("{\"😀\":2,\"\ufb33\":1}");
  }

  @Test
  void neverReplacesLoneSurrogateWithQuestionMark() {
    assertThatThrownBy(() -> Json.parse("\"\\ud800\"")).hasMessageContaining("surrogate");
    assertThatThrownBy(() -> Json.of("\ud800").toCanonicalBytes())
        .hasMessageContaining("surrogate");
    assertThat(new JsonReader("\"\\ud800?\"".getBytes(UTF_8)).withTolerantDialect().readDocument())
        .hasToString("\"\\ud800?\"");
  }

  @Test
  void truncatesExcerptsAtCodePointBoundary() {
    assertThat(JsonException.quoteExcerpt("a" + "😀".repeat(100)))
        .isEqualTo("\"a" + "😀".repeat(59) + "…\"");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{",
        "[1,]",
        "{\"a\":1,}",
        "01",
        "1.",
        "-",
        "+1",
        "tru",
        "1 2",
        "\"\t\"",
        "\"\\x\"",
        "\"\\u12\"",
        "{\"a\":1,\"a\":1}",
        "{\"b\":1,\"a\":1,\"b\":1}",
        "{a:1}",
        "NaN"
      })
  void rejectsInvalidJson(String text) {
    assertThatThrownBy(() -> Json.parse(text)).isInstanceOf(JsonException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"c080", "eda080", "f4908080", "e282", "80", "ff", "e08080"})
  void rejectsInvalidUtf8(String hex) {
    assertThatThrownBy(() -> Json.parse(HexFormat.of().parseHex("22" + hex + "22")))
        .hasMessageContaining("UTF-8");
  }

  @Test
  void identifiesMergeConflictsLfsPointersAndUtf16() {
    assertThatThrownBy(() -> Json.parse("{\n<<<<<<< HEAD\n\"a\": 1\n=======\n>>>>>>> main\n}"))
        .hasMessage("a merge conflict starts here (line 2, byte 3)");
    assertThatThrownBy(() -> Json.parse("version https://git-lfs.github.com/spec/v1\n"))
        .hasMessageStartingWith("the file is a Git LFS pointer");
    for (Charset utf16 : List.of(UTF_16LE, UTF_16BE)) {
      assertThatThrownBy(() -> Json.parse("\ufeff{}".getBytes(utf16)))
          .hasMessageStartingWith("the file is UTF-16");
    }
    assertThat(Json.parse("\"<<<<<<< HEAD\"").asText()).isEqualTo("<<<<<<< HEAD");
  }

  @Test
  void identifiesTrailingCommasAndComments() {
    assertThatThrownBy(() -> Json.parse("{\r\n\"a\": [1],\r\n}"))
        .hasMessageEndingWith("a trailing comma (line 3, byte 15)");
    assertThatThrownBy(() -> Json.parse("// rules\n{}"))
        .hasMessageEndingWith("does not allow comments (byte 1)");
  }

  @Test
  void rejectsNestingAboveDepthLimit() {
    assertThat(Json.parse("[".repeat(127) + "]".repeat(127)).asList()).hasSize(1);
    assertThatThrownBy(() -> Json.parse("[".repeat(1_000_000)))
        .hasMessageContaining("depth exceeds 127");
  }

  @Test
  void reportsCanonicalOnlyIfInputRoundTrips() {
    String[] tokens = {
      "{",
      "}",
      "[",
      "]",
      ",",
      ":",
      " ",
      "\"a\"",
      "\"b\":",
      "\"a\":",
      "\"é\"",
      "\"\\u001f\"",
      "\"\\u001F\"",
      "\"\\u000a\"",
      "\"\\n\"",
      "\"\\/\"",
      "\"\\u0041\"",
      "1",
      "0",
      "-",
      ".5",
      "e+21",
      "null"
    };
    var random = new Random(1);
    int parsedCount = 0;
    for (int i = 0; i < 300_000; i++) {
      byte[] text =
          random
              .ints(1 + random.nextInt(7), 0, tokens.length)
              .mapToObj(index -> tokens[index])
              .collect(Collectors.joining())
              .getBytes(UTF_8);
      var in = new JsonReader(text);
      Json value;
      try {
        value = in.readDocument();
      } catch (JsonException e) {
        continue;
      }
      parsedCount++;
      assertThat(in.wasCanonical())
          .as(new String(text, UTF_8))
          .isEqualTo(
              readOrNull(() -> new JsonReader(text).readSafeValue().toCanonicalBytes()) != null
                  && Arrays.equals(value.toCanonicalBytes(), text));
    }
    assertThat(parsedCount).isGreaterThan(10_000);
  }

  @Test
  void readsByteArraysAsTheGeneralParserDoes() {
    String[] items = {
      "0", "7", "10", "99", "100", "255", "101", "34", " 5", "5 ", "\n  200", "256", "00", "012",
      "1000", "-1", "1.0", "", "é", "\"1\""
    };
    var random = new Random(2);
    for (int i = 0; i < 30_000; i++) {
      int range = i % 3 == 0 ? 8 : i % 3 == 1 ? 11 : items.length;
      byte[] text =
          random
              .ints(random.nextInt(i % 3 == 2 ? 12 : 90), 0, range)
              .mapToObj(index -> items[index])
              .collect(Collectors.joining(",", "[", "]" + " ".repeat(i % 80)))
              .getBytes(UTF_8);
      assertThat(readOrNull(() -> new JsonReader(text).readByteArray(1000)))
          .as(new String(text, UTF_8))
          .isEqualTo(readOrNull(() -> Json.parse(text).asBytes()));
    }
  }

  private static byte[] readOrNull(Supplier<byte[]> read) {
    try {
      return read.get();
    } catch (JsonException e) {
      return null;
    }
  }
}
