package dev.deedbook.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonReader;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.pythonjson.PythonJson;
import dev.deedbook.pythonjson.PythonJsonEncoder;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

class JsonFuzzTest extends FuzzFixture {
  private static Json parseOrNull(Supplier<Json> parser) {
    try {
      return parser.get();
    } catch (JsonException e) {
      return null;
    }
  }

  @FuzzTest
  void strict(byte[] input) {
    var reader = new JsonReader(input);
    Json value = parseOrNull(reader::readDocument);
    if (value == null) {
      return;
    }
    assertThat(Json.parse(value.toString())).isEqualTo(value);
    assertThat(new JsonReader(input).withTolerantDialect().readDocument()).isEqualTo(value);
    if (parseOrNull(new JsonReader(input)::readSafeValue) != null) {
      byte[] canonical = value.toCanonicalBytes();
      if (reader.wasCanonical()) {
        assertThat(decodeUtf8(input).strip()).isEqualTo(decodeUtf8(canonical));
      }
      var canonicalReader = new JsonReader(canonical);
      assertThat(canonicalReader.readDocument().toCanonicalBytes()).isEqualTo(canonical);
      assertThat(canonicalReader.wasCanonical()).isTrue();
    }
  }

  @FuzzTest
  void lenient(byte[] input) throws IOException {
    Json lenientValue = parseOrNull(new JsonReader(input).withTolerantDialect()::readDocument);
    Json asPython = parseOrNull(new JsonReader(input).withPythonDialect()::readDocument);
    if (lenientValue != null) {
      assertThat(asPython).isNotNull();
      byte[] written = new JsonWriter().writeValue(lenientValue).toBytes();
      assertThat(
              new JsonWriter()
                  .writeValue(new JsonReader(written).withTolerantDialect().readDocument())
                  .toBytes())
          .isEqualTo(written);
      tryParse(lenientValue::toCanonicalBytes);
    }
    tryParse(new JsonReader(input)::skipValue);
    tryParse(new JsonReader(input)::readSafeValue);
    tryParse(new JsonReader(input)::readScalar);
    tryParse(() -> new JsonReader(input).readHex(4));
  }

  @FuzzTest
  void byteArray(byte[] input) throws IOException {
    tryParse(() -> {
      byte[] fastResult = new JsonReader(input).readByteArray(input.length);
      Json referenceResult = parseOrNull(new JsonReader(input)::readValue);
      assertThat(referenceResult).isNotNull();
      assertThat(referenceResult.asList(Json::asLong))
          .isEqualTo(
              IntStream.range(0, fastResult.length).mapToObj(i -> fastResult[i] & 0xffL).toList());
    });
  }

  @FuzzTest
  void span(byte[] input) throws IOException {
    tryParse(() -> visitSpan(JsonSpan.parseObject(input, 0, input.length), 0));
    tryParse(() -> visitSpan(JsonSpan.of(input), 0));
  }

  private static void visitSpan(JsonSpan span, int depth) throws IOException {
    span.textOrNull();
    span.longOrNull();
    span.timeOrNull();
    span.getLeadingText();
    span.parseEmbeddedObject();
    tryParse(span::computeHash);
    tryParse(span::toJson);
    tryParse(span::toStrictJson);
    if (depth < 4) {
      for (JsonSpan item : span.getElements()) {
        visitSpan(item, depth + 1);
      }
      for (String name : span.getMemberNames()) {
        visitSpan(span.get(name), depth + 1);
      }
    }
  }

  /** The fast path must serialize every input that it accepts exactly as the general path does. */
  @FuzzTest
  void respelling(byte[] input) throws IOException {
    Json value = parseOrNull(new JsonReader(input).withPythonDialect()::readDocument);
    for (boolean jcs : List.of(false, true)) {
      tryParse(() -> {
        JsonWriter fastResult =
            new PythonJsonEncoder(jcs ? PythonJson.Dialect.JCS : PythonJson.Dialect.PYTHON)
                .encodeObject(input, 0, input.length);
        if (fastResult != null) {
          assertThat(value).isNotNull();
          assertThat(fastResult.toString()).isEqualTo(serializeJson(value, jcs));
        }
      });
      if (value != null) {
        tryParse(() -> serializeJson(value, jcs));
      }
    }
  }

  private static String serializeJson(Json value, boolean jcs) {
    var out = new JsonWriter();
    return (jcs ? PythonJson.writeJcs(value, out) : PythonJson.write(value, out)).toString();
  }

  @FuzzTest
  void redactor(byte[] input) throws IOException {
    REDACTOR.redactText(decodeUtf8(input));
    REDACTOR.containsSecret(input);
    tryParse(() ->
        assertThat(
                parseOrNull(
                        new JsonReader(REDACTOR.redactJson(input)).withTolerantDialect()
                            ::readDocument)
                    != null)
            .isEqualTo(
                parseOrNull(new JsonReader(input).withTolerantDialect()::readDocument) != null));
  }
}
