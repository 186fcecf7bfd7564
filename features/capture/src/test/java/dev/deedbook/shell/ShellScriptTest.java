package dev.deedbook.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShellScriptTest {
  private static ShellScript parse(String script) {
    return ShellScript.parse(script.replace("<LF>", "\n"), ShellDialect.BASH);
  }

  private static String describeCommands(ShellScript script) {
    return script.commands().stream()
        .map(command ->
            command.getOperatorBefore() + command.toText() + (command.isResolved() ? "" : "?"))
        .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '§',
      textBlock =
          """
          a 'b c' "d" e\\ f && g | h; i & j ~ a b_c d e_f &&g |h ;i &j
          CI=1 sudo -u root env A=b timeout -s KILL 5 /bin/rm -r -f x ~ rm -r -f x
          bash -lc 'cd api && git push' | tail ~ cd api &&git push |tail
          find . | xargs -n 1 rm ~ find . |rm?
          git commit -m "$(cat <<'END'<LF>it's (not) a && command<LF>END<LF>)" ~ cat git commit -m $(cat_<<'END'_it's_(not)_a_&&_command_END_)?
          cat <<END<LF>$(rm x)<LF>END ~ cat rm x
          for f in a b; do if test $f; then rm "$f"; fi; done ~ test $f? rm $f?
          case $x in a|b) one;; *) two;; esac ~ one two
          echo `date` # && rm x ~ date echo `date`?
          f() { g; }; [[ a < b ]] && ((i++)) ~ g
          """)
  void unwrapsEachCommand(String script, String expected) {
    assertThat(parse(script).isComplete()).isTrue();
    assertThat(describeCommands(parse(script))).isEqualTo(expected);
  }

  @Test
  void separatesSubcommandFlagsAndOperands() {
    SimpleCommand command = parse("git -C api push --force origin -- -x").commands().getFirst();
    assertThat(command.getSubcommand()).isEqualTo("push");
    assertThat(command.getFlags()).containsExactly("-C", "--force");
    assertThat(command.getOperands()).endsWith("origin", "-x");
  }

  @Test
  void readsPowerShell() {
    String script =
        "cd C:\\shop; & \"C:\\Program Files\\npm.cmd\" test 2>&1 | Where-Object { $_ -match 'a' }";
    assertThat(describeCommands(ShellScript.parse(script, ShellDialect.POWERSHELL)))
        .startsWith("cd C:\\shop ;npm test |Where-Object");
  }

  @ParameterizedTest
  @ValueSource(strings = {"echo 'a", "a &&", "(a", "if a; then b", "a ) b", "echo $(", "case a in"})
  void aSyntaxErrorMarksTheScriptIncomplete(String script) {
    assertThat(parse(script).isComplete()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"(", "$(", "${", "\"$(", "{ ", "a;", "if "})
  void nestingAndLengthAreBounded(String unit) {
    assertThat(parse(unit.repeat(100_000)).isComplete()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sh",
        "/bin/bash --norc -i",
        "env X=1 zsh",
        "bash -c bash",
        "cd a && python3",
        "python -i a.py",
        "node",
        "uv run python",
        "cat | sh",
        "cat > run.sh",
        "sh -s",
        "$SHELL",
        "eval \"$(cat)\"",
        "while read l; do eval $l; done",
        "xargs sh -c",
        "sh /dev/stdin",
        "echo | sh </dev/tty",
        "python -c 'exec(input())'",
        "sudo -i",
        "ssh host",
        "docker exec -it a sh",
        "psql shop",
        "vim a",
        "python -m pytest --pdb",
        "flock lock sh",
        "grep --line-buffered . | sh",
        "python3 manage.py shell",
        "bundle exec rails console",
        "poetry shell",
        "nix develop",
        "env -S 'sh -i'",
        "echo 'a"
      })
  void detectsInteractiveCommands(String script) {
    assertThat(parse(script).isInteractive()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sh build.sh",
        "bash -lc 'make'",
        "python3 - <<'END'<LF>print(1)<LF>END",
        "python -m pytest -s",
        "node --test",
        "node --version",
        "node -v",
        "bash --version",
        "python3 -c 'print(\"interaction\")'",
        "uv run pytest",
        "sh </dev/null",
        "cat a | tail -5",
        "find . | xargs wc",
        "ls | while read f; do wc $f; done",
        "perl -pi -e 's/a/b/' c",
        "psql -c 'select 1'",
        "source .venv/bin/activate",
        "git commit -m \"$(cat <<END<LF>a<LF>END<LF>)\""
      })
  void doesNotFlagNonInteractiveCommands(String script) {
    assertThat(parse(script).isInteractive()).isFalse();
  }

  @Test
  void aScriptMayStartWithATestBracket() {
    assertThat(ShellScript.parse("[ -f a ] && ls", ShellDialect.BASH).commands()).hasSize(2);
  }

  @Test
  void anySequenceOfTokensIsParsedWithoutAnException() {
    List<String> tokens =
        List.of(
            ("[ ] [[ ]] ( ) (( )) { } ; ;; & && | || |& < > >> << <<- <<< <( >& 2> $ $( $(( ${ $' ` ' \" \\ # ! = += a a= a[1]= - -- -c -i -u"
                    + " if then elif else fi for in do done while case esac function time sudo env timeout xargs sh bash pwsh python3 git npm eval exec @' '@ EOF")
                .split(" "));
    long seed = 20270109;
    var random = new Random(seed);
    for (int run = 0; run < 100_000; run++) {
      var script = new StringBuilder();
      for (int count = random.nextInt(9); count > 0; count--) {
        script
            .append(tokens.get(random.nextInt(tokens.size())))
            .append(List.of("", " ", " ", "\n").get(random.nextInt(4)));
      }
      for (ShellDialect dialect : ShellDialect.values()) {
        assertThatCode(
                () -> {
                  ShellScript parsed = ShellScript.parse(script.toString(), dialect);
                  parsed.isInteractive();
                  parsed.toJson();
                })
            .as("seed %d, %s: %s", seed, dialect, script)
            .doesNotThrowAnyException();
      }
    }
  }
}
