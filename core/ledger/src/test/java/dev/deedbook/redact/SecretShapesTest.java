package dev.deedbook.redact;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.json.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretShapesTest {
  private static final int SEED_COUNT = 2;

  private final Redactor redactor = new Redactor(List.of());

  static List<SecretShape> generateShapes() throws IOException {
    var shapes = new ArrayList<SecretShape>();
    for (int seed = 0; seed < SEED_COUNT; seed++) {
      shapes.addAll(SecretShape.generateAll(seed));
    }
    assertThat(shapes).hasSizeGreaterThan(200 * SEED_COUNT);
    return shapes;
  }

  private String redactMember(String name, String text) {
    return Json.parse(
            redactor.redactJson(Json.newObject().put(name, text).build().toCanonicalBytes()))
        .get(name)
        .asText();
  }

  @ParameterizedTest
  @EnumSource
  void masksEveryShapeAndNothingElse(OutputFormat format) throws IOException {
    for (SecretShape shape : generateShapes()) {
      String redacted = redactMember("output", format.format(shape.text()));
      String decoded = OutputFormat.removeEncoding(redacted);
      assertThat(shape.leaksIn(decoded)).as("%s leaks in %s", shape.name(), redacted).isFalse();
      assertThat(redactor.redactText(redacted)).as(shape.name()).isEqualTo(redacted);
      if (!format.name().startsWith("JSON")) {
        assertThat(shape.findPublicWords()).as(redacted).allMatch(decoded::contains);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "; rm -rf build",
        ";reboot",
        " && rm -rf build",
        "&&rm -rf build",
        "|sh",
        " | tee a.log",
        "&rm -rf build",
        "\nrm -rf build",
        " > /etc/hosts",
        ">/etc/hosts",
        "$(rm -rf build)",
        "`rm -rf build`"
      })
  void keepsWhatFollowsEveryShape(String suffix) throws IOException {
    for (SecretShape shape : generateShapes()) {
      String text = shape.text() + suffix;
      assertThat(redactMember("command", text)).as(shape.name()).endsWith(suffix);
      // A line of a block scalar is all data, unless it is known to be part of a command.
      if (!shape.name().equals("Kubernetes Secret")) {
        assertThat(redactor.redactText(text)).as(shape.name()).endsWith(suffix);
      }
    }
  }

  @Test
  void masksSecretsInCommandsAndInHereDocuments() throws IOException {
    for (SecretShape shape : generateShapes()) {
      String command =
          shape.isCommand()
              ? "cd app && " + shape.text() + "; ls"
              : "cat > a <<'END'\n" + shape.text() + "\nEND\nls";
      String redacted = redactMember("command", command);
      assertThat(shape.leaksIn(redacted)).as(redacted).isFalse();
      assertThat(redacted).endsWith(shape.isCommand() ? "; ls" : "\nEND\nls");
    }
  }

  /** Mutated shapes reach the rules with truncated and interleaved syntax. */
  @Test
  void acceptsEveryMutationOfTheShapes() throws IOException {
    var random = new Random(1);
    List<SecretShape> shapes = SecretShape.generateAll(1);
    for (int i = 0; i < 20_000; i++) {
      var text = new StringBuilder();
      for (int count = random.nextInt(3); count >= 0; count--) {
        String shape = shapes.get(random.nextInt(shapes.size())).text();
        int start = random.nextBoolean() ? 0 : random.nextInt(shape.length());
        text.append(shape, start, random.nextInt(start, shape.length()) + 1);
        random
            .ints(random.nextInt(3), 0, 16)
            .forEach(index -> text.append("\"'`\\\n\r \033=:;|<>$(".charAt(index)));
      }
      String redacted = redactMember(i % 2 == 0 ? "command" : "output", text.toString());
      assertThat(Redactor.mayHaveSameOriginal(text.toString(), redacted))
          .as("%s became %s", text, redacted)
          .isTrue();
    }
  }

  /** A rule that rescanned the text at each keyword would need hours for these. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "sk-",
        "eyJ",
        "token=$",
        "password=\"",
        "password: ",
        "Cookie: a=",
        "curl ",
        "://a:",
        "kind: Secret\n",
        "⟦BEGIN RSA⟧\n",
        "⟦END RSA⟧\n",
        "secret: |\n ",
        "\\\\token",
        "\033[",
        "ab_",
        "Bearer "
      })
  void scansRepeatedKeywordsOnce(String template) {
    String keyword = SecretShape.generate(template).text();
    assertThat(
            redactor.redactText(
                keyword.repeat(300_000 / keyword.length()) + "\n\napi_key=\"CANARY\""))
        .doesNotContain("CANARY");
  }
}
