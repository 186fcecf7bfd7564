package dev.deedbook.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.testing.ProcessResult;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The same script under both programs gives the same output and exit codes. */
class BellbookScriptTest extends CliFixture {
  private static final String SCRIPT =
      """
      query frontier --json
      export
      request=request add --author human --objective é😀
      request add --author agent --objective no
      request add --author nobody --objective no
      request frobnicate
      need=requirement add --author human --request $request --key R1 --description works --expected-evidence log
      requirement add --author agent --request $request --key R1 --description twice --optional --provenance derived --json
      requirement add --author agent --request $request --key R2 --description d --provenance user-authored
      requirement add --author ci --request $request --key R2 --description d
      requirement add --author human --request $need --key R2 --description d
      a=candidate add --author agent --git-tree $tree --git-commit $tree --note first --artifact sha256-bytes:$hash git-tree-sha1:$tree:a:b
      b=candidate add --author agent --git-tree $tree --upgrades $a --manifest src
      candidate add --author agent --git-tree $hash --algo sha256 --derives-from $b $a --json
      candidate add --author agent --git-tree $hash --json
      candidate add --author agent --git-tree $hash --upgrades $a
      candidate add --author agent --git-tree $tree --parent $a
      candidate add --author agent --git-tree $tree --artifact bad
      candidate add --author agent --git-tree $tree --manifest absent
      candidate add --author agent --git-tree $tree --unknown
      tests=eval add --author ci --candidate $a --criterion tests --passed --evaluator e --evaluator-version 1 --basis recomputed --procedure-hash $hash --input-hash $hash --requirement $need --artifact git-tree-sha1:$tree $attested
      bench=eval add --author ci --candidate $b --criterion bench --score -15 --scale 1 --procedure p --uses $a
      other=eval add --author ci --candidate $b --criterion lint --not-run --evaluator e --basis declared
      eval add --author ci --candidate $hash --criterion x --failed --json
      eval add --author ci --candidate $a --criterion x --blocked
      eval add --author ci --candidate $a --criterion x --passed --failed
      eval add --author ci --candidate $a --criterion x --score 1
      choice=select --author agent --objective best --consider $a $b --choose $b --uses-eval $bench --rationale r
      select --author agent --objective best --consider $a --choose $b --uses-eval $bench --json
      select --author agent --objective best --consider $a --choose $a
      child=candidate add --author agent --git-tree $tree --continues $choice --parent $b
      candidate add --author agent --git-tree $tree --continues $choice --parent $b --note sibling
      retract --author agent --target $bench --reason theirs --json
      retract --author human --target $bench --reason broken --json
      lineage $child
      lineage $b --json
      query standing $child
      select --author agent --objective best --consider $b --none --replaces $choice
      select --author agent --objective best --consider $b --choose $b --uses-eval $other --replaces $choice
      select --author agent --objective ship --consider $a --choose $a --uses-eval $tests
      lineage $child --json
      lineage $choice
      lineage $hash
      query descent $child
      query descendants $a
      query siblings $child
      query frontier
      query standing $choice
      query evidence $child
      query selected ship
      query selected best --json
      query descent $child --json
      query descent $choice
      query nonsense
      export --profile bellbook-core-v1 delivery-receipt-v1
      export --profile unknown
      """;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void outputAndExitCodesMatchBellbook(boolean signed) throws IOException {
    Files.writeString(
        Files.createDirectories(getWorkingDirectory().resolve("src/.git")).resolveSibling("é.txt"),
        "text");
    Files.writeString(getWorkingDirectory().resolve("secret"), "07".repeat(32) + "\n");
    String key =
        assertSameResult(List.of("key", "public", "--secret", "secret"), List.of()).strip();
    String actors =
        "rules init --author human:user --author agent:provider --author ci:executor --admin human --reaffirmer agent --max-context 9";
    String pins =
        " --signed --author-key human:KEY --author-key agent:KEY --author-key ci:KEY"
            .replace("KEY", key);
    Files.writeString(
        getWorkingDirectory().resolve("rules.json"),
        assertSameResult(parseArguments(actors + (signed ? pins : "")), List.of()));
    var variables =
        new HashMap<>(
            Map.of(
                "tree",
                "a".repeat(40),
                "hash",
                "b".repeat(64),
                "attested",
                signed ? "--attested" : ""));
    for (String line : SCRIPT.lines().toList()) {
      String command =
          Pattern.compile("\\$(\\w+)")
              .matcher(line.substring(line.indexOf('=') + 1))
              .replaceAll(name -> variables.get(name.group(1)));
      String output =
          assertSameResult(
              parseArguments(
                  command
                      + (signed && command.contains("--author") ? " --sign-key secret" : "")
                      + " --rules rules.json"),
              List.of("--log"));
      if (line.contains("=")) {
        assertThat(output).as(line).matches("[0-9a-f]{64}\n");
        variables.put(line.substring(0, line.indexOf('=')), output.strip());
      }
    }
    Files.writeString(
        getWorkingDirectory().resolve("r.json"),
        assertSameResult(parseArguments("export --rules rules.json"), List.of("--log")));
    for (String command :
        List.of(
            "validate r.json --require-profile bellbook-core-signed-v1",
            "validate r.json --max-size 9",
            "validate absent",
            "validate",
            "query frontier --receipt r.json --json",
            "query frontier --log theirs --rules rules.json",
            "rules init",
            "key public --secret absent")) {
      assertSameResult(parseArguments(command), List.of());
    }
  }

  private static List<String> parseArguments(String command) {
    return Pattern.compile(" +").splitAsStream(command).toList();
  }

  /** Runs a command with both programs. If {@code log} is not empty, each has its own directory. */
  private String assertSameResult(List<String> words, List<String> log) throws IOException {
    Function<String, Object[]> createArguments =
        directory ->
            Stream.of(words, log, log.isEmpty() ? List.<String>of() : List.of(directory))
                .flatMap(List::stream)
                .toArray();
    ProcessResult bellbookResult = runBellbook(createArguments.apply("theirs"));
    ProcessResult deedbookResult = runCli(createArguments.apply("ours"));
    assertThat(deedbookResult.stdout())
        .as(words + deedbookResult.stderr())
        .isEqualTo(bellbookResult.stdout());
    assertThat(deedbookResult.exitCode())
        .as(words + deedbookResult.stderr())
        .isEqualTo(bellbookResult.exitCode());
    return deedbookResult.stdout();
  }
}
