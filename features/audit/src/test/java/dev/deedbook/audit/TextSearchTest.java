package dev.deedbook.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.entry.Content;
import dev.deedbook.redact.Redactor;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextSearchTest {
  /** {@code escapedText} is the inside of a JSON string. */
  private static Content createPrompt(String escapedText) {
    return Content.of(
        ("{\"text\":\"" + escapedText + "\"}").getBytes(UTF_8), new Redactor(List.of()));
  }

  static Stream<String> listEncodedAddresses() {
    String address = "ada@example.org";
    Base64.Encoder base64 = Base64.getEncoder();
    return Stream.of(
        "ADA@Example.ORG",
        "ada&#64;example&period;org",
        "<b>ada&commat;example&#x2e;org</b>",
        "ada@\\u001b[01;31m\\u001b[Kexample\\u001b[m\\u001b[K.org",
        base64.encodeToString(address.getBytes(UTF_8)),
        "data:text/plain;base64," + base64.encodeToString(("x" + address).getBytes(UTF_8)),
        "/a/"
            + Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString("{\"?>\":\"Ada\\u0040example.org\"}".getBytes(UTF_8)),
        Base64.getMimeEncoder()
            .encodeToString(("x".repeat(50) + address).getBytes(UTF_8))
            .replace("\r\n", "\\r\\n"),
        " ".repeat((1 << 20) - 8) + address);
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("listEncodedAddresses")
  void findsTextInAnyCaseEncodingOrColor(String encoded) {
    Content content = createPrompt(encoded);

    assertThat(new TextSearch("ada@example.org").matchesContent(content)).isTrue();
    assertThat(new TextSearch("bob@example.org").matchesContent(content)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"GET /?to=Zo%C3%AB%2FQ", "modified: Zo\\\\303\\\\253/Q", "b'Zo\\\\xc3\\\\xab/Q'"})
  void findsTextInTheEscapesOfUrlsGitAndPython(String encoded) {
    assertThat(new TextSearch("Zoë/Q").matchesContent(createPrompt(encoded))).isTrue();
  }

  @Test
  void handlesInvalidEscapesAndLongRunsOfCombiningMarks() {
    Content content = createPrompt("100% Zo%C3/Q a" + "\u0301\u0316".repeat(500_000));

    assertThat(new TextSearch("Zoë/Q").matchesContent(content)).isFalse();
  }
}
