package dev.deedbook.redact;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.json.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandMaskingTest {
  private final Redactor redactor = new Redactor(List.of());

  private String redactCommand(String command) {
    byte[] json = Json.newObject().put("command", command).build().toCanonicalBytes();
    return Json.parse(redactor.redactJson(json)).get("command").asText();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "grep -i authorization: app.log; rm -rf build",
        "grep -r password: src2024 && rm -rf build",
        "grep -c token: Makefile",
        "rg -i bearer access.log",
        "grep \"token:\" a.yml && git push --force && echo \"ok\"",
        "grep \"⟦BEGIN RSA⟧\" k; rm -rf build; grep \"⟦END RSA⟧\" k",
        "echo '⟦BEGIN RSA⟧'\nreboot\nrm -rf /srv/Data\necho '⟦END RSA⟧'",
        "TOKEN= rm -rf build",
        "TOKEN=\"$(rm -rf build)\" make",
        "TOKEN=`rm -rf build` make",
        "echo \"password='\"; rm -rf build; echo \"'\"",
        "psql --password orders",
        "docker run --name mongo -p 27017:27017 mongo",
        "docker exec mongo mkdir -p /data/db",
        "ssh login -p 2222",
        "mysql -u root -p orders",
        "mysql --no-password orders",
        "cd mysql && mkdir -p data/db",
        "gh auth login --with-token < token.txt",
        "docker login --password-stdin registry.example.com",
        "deploy --token --force",
        "curl -u deploy https://example.com/a:b",
        "git checkout feature/auth 83a6f66",
        "cat secret.txt key1.pem"
      })
  void keepsCommandsThatHaveNoSecret(String template) {
    String command = SecretShape.generate(template).text();
    assertThat(redactCommand(command)).isEqualTo(command);
    assertThat(redactor.redactText(command)).isEqualTo(command);
  }

  /** Each secret is between ‹ and ›. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "export TOKEN=‹x›&&./deploy.sh",
        "TOKEN=‹abc›;rm -rf /srv/data",
        "echo Set-Cookie: a=‹b› | sh; rm -rf build",
        "echo Authorization: Bearer ‹abc123› extra; rm -rf build",
        "echo password: ‹abc123› extra; rm -rf build",
        "sh -c 'PASSWORD=‹abc›;rm -rf build'",
        "PASSWORD=\"‹abc›$(rm -rf build)\" make",
        "PASSWORD='‹a b; c›' make",
        "curl https://me:‹abc›@host/a;rm -rf b@c",
        "sshpass -p ‹abc› ssh -p 2222 host",
        "curl 'https://host/a?token=‹abc›&delete=all'"
      })
  void masksOnlyTheSecret(String annotated) {
    String command = annotated.replaceAll("[‹›]", "");
    String expected = annotated.replaceAll("‹.*?›", Redactor.MASK);
    assertThat(redactCommand(command)).isEqualTo(expected);
    assertThat(redactor.redactText(command)).isEqualTo(expected);
  }

  /** Each would be one secret in a file. Only the quoting of the whole command tells them apart. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "secret: |\n  rm -rf build",
        "echo \"\ntoken=\"x;rm -rf build;\"ls\"",
        "echo \"password='$(X=1 rm -rf build)'\"",
        "TOKEN=a;X=1 rm -rf build",
        "kind: Secret\ndata:\n  a: |\n    rm -rf build",
        "cat <<E\nsecret: |\n  a\nE\n  rm -rf build"
      })
  void keepsACommandThatImitatesASecret(String command) {
    assertThat(redactCommand(command)).contains("rm -rf build");
  }

  @Test
  void masksBothPartsOfAnUnquotedPasswordWithAnOperator() {
    assertThat(redactCommand("export PASSWORD=Xk9&mQ2z"))
        .isEqualTo("export PASSWORD=[REDACTED]&[REDACTED]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "mysql,-u,root,-pabc,orders|mysql,-u,root,-p[REDACTED],orders",
        "sshpass,-p,a b,ssh,host|sshpass,-p,[REDACTED],ssh,host",
        "deploy,--token,--force|deploy,--token,--force",
        "grep,authorization,app.log|grep,authorization,app.log",
        "bash,-lc,TOKEN=a;w|bash,-lc,TOKEN=[REDACTED];w"
      })
  void masksOnlyTheSecretInAnArgumentVector(String arguments, String expected) {
    Json command =
        Json.newObject()
            .put("command", Json.arrayOf(List.of(arguments.split(",")), Json::of))
            .build();
    assertThat(
            Json.parse(redactor.redactJson(command.toCanonicalBytes()))
                .get("command")
                .asList(Json::asText))
        .containsExactly(expected.split(","));
  }
}
