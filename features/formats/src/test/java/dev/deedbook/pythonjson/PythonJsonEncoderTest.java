package dev.deedbook.pythonjson;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonReader;
import dev.deedbook.json.JsonWriter;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PythonJsonEncoderTest {
  private static @Nullable String encodeValue(String value, boolean jcs) {
    byte[] line = ("{\"v\": " + value + ", \"ts\": 1.5}").getBytes(UTF_8);
    JsonWriter text =
        new PythonJsonEncoder(
                jcs ? PythonJson.Dialect.JCS : PythonJson.Dialect.PYTHON, List.of("ts"), 1)
            .encodeObject(line, 0, line.length);
    return text == null ? null : text.toString();
  }

  private static Json parseAsPython(String text) {
    return new JsonReader(text.getBytes(UTF_8)).withPythonDialect().readDocument();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"b": [1, {"d": {}, "c": []}], "a": null} | {"a":null,"b":[1,{"c":[],"d":{}}]} | {"a":null,"b":[1,{"c":[],"d":{}}]}
          [1.0, -0.0, -0, 1E2, 1e-07]               | [1.0,-0.0,0,100.0,1e-07]           | [1,0,0,100,1e-7]
          [9007199254740993, 1e+16]                 | [9007199254740993,1e+16]           | [9007199254740993,10000000000000000]
          123456789012345678901234567890            | 123456789012345678901234567890     | 123456789012345678901234567890
          """)
  void textAndTreeInputGiveTheSameOutput(String value, String python, String jcs) {
    assertThat(encodeValue(value, false)).isEqualTo("{\"v\":" + python + "}");
    assertThat(encodeValue(value, true)).isEqualTo("{\"v\":" + jcs + "}");
    assertThat(PythonJson.write(parseAsPython(value), new JsonWriter())).hasToString(python);
    assertThat(PythonJson.writeJcs(parseAsPython(value), new JsonWriter())).hasToString(jcs);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"a\": 1, \"a\": 2}", "1, \"ts\": 2", "[1, ]", "01", "1.", "NaN"})
  void returnsNullForInputThatNeedsParsing(String value) {
    assertThat(encodeValue(value, false)).isNull();
  }

  @Test
  void onlyThePythonReaderAcceptsNonFiniteNumbersAndRepeatedNames() {
    String text = "{\"a\": 1, \"a\": [NaN, Infinity, -Infinity, -1e999]}";
    assertThat(PythonJson.write(parseAsPython(text), new JsonWriter()))
        .hasToString("{\"a\":[NaN,Infinity,-Infinity,-Infinity]}");
    assertThatThrownBy(() -> PythonJson.writeJcs(parseAsPython(text), new JsonWriter()))
        .hasMessageContaining("NaN");
    assertThatThrownBy(() -> parseAsPython("-NaN")).isInstanceOf(JsonException.class);
    assertThatThrownBy(
            () -> new JsonReader("NaN".getBytes(UTF_8)).withTolerantDialect().readDocument())
        .isInstanceOf(JsonException.class);
  }

  @Test
  void ordersNamesByCodePointForPythonAndByCodeUnitForJcs() {
    String value = "{\"\\uff5e\": 1, \"😀\": 2, \"\\u0061\": \"é\"}";
    assertThat(encodeValue(value, false))
        .isEqualTo("{\"v\":{\"a\":\"\\u00e9\",\"\\uff5e\":1,\"\\ud83d\\ude00\":2}}");
    assertThat(encodeValue(value, true)).isEqualTo("{\"v\":{\"a\":\"é\",\"😀\":2,\"～\":1}}");
  }

  @Test
  void sortsALargeObjectAndDetectsARepeatedName() {
    List<String> members =
        IntStream.range(100_000, 250_000).mapToObj(number -> "\"" + number + "\":[1]").toList();
    String reversed = "{" + String.join(" , ", members.reversed()) + "}";
    assertThat(PythonJson.write(parseAsPython(reversed), new JsonWriter()))
        .hasToString("{" + String.join(",", members) + "}");
    assertThat(encodeValue("{" + String.join(",", members) + ",\"170000\":0}", false)).isNull();
  }
}
