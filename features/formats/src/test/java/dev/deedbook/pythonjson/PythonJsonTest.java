package dev.deedbook.pythonjson;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.json.JsonReader;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.testing.ProcessResult;
import dev.deedbook.testing.TestResources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PythonJsonTest {
  private static final List<String> SCALARS =
      List.of(
          "0",
          "-0",
          "1",
          "-12",
          "1.0",
          "1.50",
          "0.0",
          "-0.0",
          "0.0001",
          "0.00001",
          "1e2",
          "1E+22",
          "0.1",
          "0.30000000000000004",
          "0.30000000000000005",
          "123456789012345.6",
          "9007199254740993.0",
          "10000000000000000.0",
          "5e-324",
          "123456789012345678901234567890",
          "true",
          "null",
          "\"\"",
          "\"a\"",
          "\"a b\"",
          "\"a!\"",
          "\"b\"",
          "\"\\n\"",
          "\"\\u000a\"",
          "\"\\u0041\"",
          "\"\\u007f\"",
          "\"\\u00e9\"",
          "\"\\u00E9\"",
          "\"é\"",
          "\"\\/\"",
          "\"\\\"\"",
          "\"\\ud83d\\ude00\"",
          "\"\\uff5e\"",
          "\"\\ud800\"");

  private static String generateValue(Random random, int depth) {
    int kind = depth == 3 ? 2 : random.nextInt(4);
    if (kind > 1) {
      return SCALARS.get(random.nextInt(SCALARS.size()));
    }
    var items =
        new StringJoiner(
            random.nextInt(20) == 0 ? ", " : ",", kind == 0 ? "{" : "[", kind == 0 ? "}" : "]");
    var names =
        new ArrayList<>(
            List.of(
                "\"\"",
                "\"a\"",
                "\"a b\"",
                "\"a!\"",
                "\"b\"",
                "\"\\n\"",
                "\"\\uff5e\"",
                "\"\\ud83d\\ude00\""));
    Collections.shuffle(names, random);
    for (int i = random.nextInt(3); i > 0; i--) {
      items.add((kind == 0 ? names.get(i) + ":" : "") + generateValue(random, depth + 1));
    }
    return items.toString();
  }

  @Test
  void matchesPythonAndSkipsOnlyEncodedValues(@TempDir Path directory) throws IOException {
    var random = new Random(11);
    List<String> texts = Stream.generate(() -> generateValue(random, 0)).limit(5000).toList();
    Files.write(directory.resolve("values"), texts);
    String script =
        "import json\nfor l in open('values',encoding='utf-8'): print(json.dumps(json.loads(l),sort_keys=True,separators=(',',':')))";
    List<String> expected =
        ProcessResult.runCommand(
                directory, Map.of(), List.of(TestResources.findExecutable("python3"), "-c", script))
            .assertExitCode(0)
            .stdout()
            .lines()
            .toList();
    int skippedCount = 0;
    for (int i = 0; i < texts.size(); i++) {
      byte[] text = texts.get(i).getBytes(UTF_8);
      assertThat(
              PythonJson.write(
                      new JsonReader(text).withTolerantDialect().readDocument(), new JsonWriter())
                  .toString())
          .isEqualTo(expected.get(i));
      if (PythonJsonEncoder.skipEncodedValue(text, 0, text.length) == text.length) {
        assertThat(texts.get(i)).isEqualTo(expected.get(i));
        skippedCount++;
      }
    }
    assertThat(skippedCount).isGreaterThan(1000);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[1,]",
        "{\"a\":1,}",
        "{\"a\":1,\"a\":1}",
        "{\"a\"}",
        "[1",
        "\"a",
        "-",
        "1.",
        "01",
        "[1}"
      })
  void doesNotMatchInvalidJson(String text) {
    assertThat(PythonJsonEncoder.skipEncodedValue(text.getBytes(UTF_8), 0, text.length()))
        .isEqualTo(PythonScalars.NO_MATCH);
  }
}
