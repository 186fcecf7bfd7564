package dev.deedbook.redact;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.json.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedactorTest {
  private final Redactor redactor = new Redactor(List.of());

  private String redactJson(String text) {
    return new String(redactor.redactJson(text.getBytes(UTF_8)), UTF_8);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Authorization: Bearer CANARY",
        "authorization: Basic CANARY==",
        "curl -H 'X-Api-Key: CANARY' x",
        "Cookie: a=1; session=CANARY",
        "got Bearer CANARY from it",
        "https://me:CANARY@host/x",
        "redis://:CANARY@host",
        "postgres://u:p@CANARY@host/db",
        "export DB_PASSWORD=CANARY",
        "password = \"two CANARY words\"",
        "secret: 'CANARY'",
        "AWS_SECRET_ACCESS_KEY=a/b+CANARY",
        "https://h/x?access_token=CANARY&b=1",
        "error: {\"headers\":{\"Authorization\":\"Bearer FAKE-CANARY\"}}",
        "log: {\\\"password\\\":\\\"CANARY\\\"}",
        "env[\"API_KEY\"] = \"CANARY\"",
        "tool --token CANARY",
        "curl -s -u me:CANARY x",
        "mysql -u root -pCANARY",
        "password: str = \"CANARY\"",
        "const apiKey: string = 'CANARY'",
        "password = b\"CANARY\"",
        "PASSWORD=Xk9(2!CANARY",
        "DB_PASSWORD=*CANARY9",
        "DB_PASSWORD=$2b$10$CANARY",
        "PASSWORD=a;b&CANARY",
        "PASSWORD='$ecretCANARY'",
        "PASSWORD=\"|CANARY1\"",
        "PASSWORD=/CANARY1",
        "password: MySecretCANARY",
        "PRIVATE-TOKEN: lettersCANARY",
        "password: correct horse CANARY",
        "secret: |\n  one\n  CANARY\nnext: 1",
        "Authorization: Token token=\"CANARY\"",
        "Cookie: a=\"x\"; session=CANARY",
        "postgres://u:CANARY/x+y@h/db",
        "curl \\\n  -u me:CANARY x",
        "STRIPE_KEY=CANARY",
        "API_KEY_PROD=CANARY",
        "Server=a;Pwd=CANARY;",
        "- name: DB_PASSWORD\n  value: CANARY",
        "client-key-data: CANARY",
        "in {\"auth\":\"CANARY\"}",
        "docker login -u me -p CANARY",
        "aws configure set aws_secret_access_key CANARY",
        "<password>CANARY</password>",
        "CREATE USER a WITH PASSWORD 'CANARY'",
        "machine h login me password CANARY1",
        "ghp_CANARY⟦alnum 20⟧",
        "x\\nghp_CANARY⟦alnum 20⟧",
        "x\033[31mghp_CANARY⟦alnum 20⟧",
        "😀 sk-ant-api03-CANARY⟦alnum 20⟧",
        "xoxb-⟦digits 4⟧-CANARY-abcdef",
        "⟦BEGIN OPENSSH⟧\nabc\nCANARY\n⟦END OPENSSH⟧",
        "⟦BEGIN RSA⟧\n  2→abc\n  3→CANARY",
        "id_rsa:⟦BEGIN RSA⟧\nid_rsa-CANARY⟦base64 58⟧"
      })
  void removesSecretsFromTextAtAnyDepth(String template) {
    String text = SecretShape.generate(template).text();
    assertThat(redactor.redactText(text)).doesNotContain("CANARY").contains(Redactor.MASK);
    assertThat(redactor.redactText(redactor.redactText(text))).isEqualTo(redactor.redactText(text));
    assertThat(redactJson("{\"a\":[{\"b\":" + Json.of(text) + "}]}")).doesNotContain("CANARY");
    assertThat(redactJson(Json.of("{\"b\":" + Json.of(text) + "}").toString()))
        .doesNotContain("CANARY");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"password\":\"CANARY\"}",
        "{\"credentials\":{\"a\":[\"CANARY\"]}}",
        "{\"name\":\"Authorization\",\"value\":\"CANARY\"}",
        "[\"x\",\"--password\",\"CANARY\"]",
        "{\"pass\\u0077ord\":\"CANARY\"}",
        "{\"ghp_CANARY⟦alnum 20⟧\":1}",
        "{\"value\":\"CANARY\",\"name\":\"DB_PASSWORD\"}",
        "{\"data\":{\"url\":\"CANARY\"},\"kind\":\"Secret\"}",
        "{\"Value\":\"CANARY\",\"Type\":\"SecureString\"}",
        "[\"Authorization\",\"CANARY\"]",
        "\"[\\\"--token\\\",\\\"CANARY\\\"]\""
      })
  void removesWhatItsNameMarksAsSecret(String template) {
    String text = SecretShape.generate(template).text();
    assertThat(Json.parse(redactJson(text)).toString()).doesNotContain("CANARY");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "max_tokens: 4096",
        "token = getToken()",
        "password: str",
        "if token == other",
        "PASSWORD=$DB_PASSWORD",
        "task-0123456789abcdefghijklmn",
        "the bearer of bad news",
        "https://host:8080/a@b",
        "git@github.com:a/b.git",
        "sk-learn-is-a-library-for-python",
        "0123456789abcdef0123456789abcdef01234567",
        "mysql -u root -p mydb",
        "cd mysql && mkdir -p data/db",
        "grep \"token:\" a.yml && git push --force && echo \"ok\"",
        "http://localhost:3000?email=a@b.com",
        "TOKEN_FILE=/run/token",
        "sort_key=name",
        "--- PASS: TestFilesOverlapWithContent_NewFile (0.00s)",
        "token = lexer.next_token",
        "Client(api_key=api_key, password=password)",
        "password: The password of the user.",
        "signing_key: Ed25519 private key",
        "unexpected token 'else'",
        "  --token TOKEN   The token to send",
        "WWW-Authenticate: Bearer realm=\"api\"",
        "password: ${{ secrets.DB_PASSWORD }}",
        "PWD=/home/me",
        "#define sk_ASN1_UTF8STRING_push(sk, ptr)",
        "#define CKP_AUTHENTICATION_TOKEN 0x00000003UL",
        "{PrivateKey: testECDSAP256Key, n: 1}",
        "public_key = \"0123456789abcdef0123456789abcdef\"",
        "kind: ConfigMap\ndata:\n  colour: blue"
      })
  void keepsOrdinaryText(String text) {
    assertThat(redactor.redactText(text)).isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"password=", "Cookie: ", "password: ", "curl ", "secret=\"", "⟦BEGIN RSA⟧"})
  void findsASecretAfterAVeryLongValue(String template) {
    String prefix = SecretShape.generate(template).text();
    assertThat(redactor.redactText(prefix + "a".repeat(2_000_000) + " token=CANARY"))
        .doesNotContain("CANARY");
  }

  @Test
  void keepsEveryOtherByteAsItArrived() {
    assertThat(
            redactJson(
                "{ \"n\": 1.50, \"s\":\"\\ud800\\u0041\", \"token\": 12345, \"big\":"
                    + " 123456789012345678901 }"))
        .isEqualTo(
            "{ \"n\": 1.50, \"s\":\"\\ud800\\u0041\", \"token\": \"[REDACTED]\", \"big\":"
                + " 123456789012345678901 }");
  }

  /** The expected values are those of version 0.1.0, and must never change. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ghp_⟦alnum 36⟧|[REDACTED]",
        "job-sk-learn-pipeline-2024-run-7|job-[REDACTED]",
        "user:token:alice/1|user:token:[REDACTED]",
        "Cookie: a=1; b=2|Cookie: [REDACTED]",
        "glrt-aaaaaaaaaaaaaaaaaaaA|glrt-aaaaaaaaaaaaaaaaaaaA"
      })
  void masksIdentifiersByFrozenRules(String template, String expected) {
    assertThat(redactor.redactIdentifier(SecretShape.generate(template).text()))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "mysql -pabc orders, mysql -p[REDACTED] orders, true",
    "a: [REDACTED], a: [REDACTED] b, true",
    "mysql -pabc orders, mysql -p[REDACTED] users, false",
    "make a, make b, false"
  })
  void comparesTextsApartFromTheirMasks(String first, String second, boolean expected) {
    assertThat(Redactor.mayHaveSameOriginal(first, second)).isEqualTo(expected);
  }

  @Test
  void masksAPasswordDirectiveWhoseValueHasOnlyLetters() {
    assertThat(new Redactor(List.of()).redactText("port 6379\n     2→requirepass Foobared\n"))
        .isEqualTo("port 6379\n     2→requirepass [REDACTED]\n");
  }
}
