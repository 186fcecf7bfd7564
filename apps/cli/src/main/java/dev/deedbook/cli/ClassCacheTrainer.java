package dev.deedbook.cli;

import dev.deedbook.api.ExitCodes;
import dev.deedbook.api.evidence.NativeSignatureEngine;
import dev.deedbook.api.input.TrainingInputWriter;
import dev.deedbook.cli.shell.Console;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs the common commands once, so that the JVM can cache the classes that they load. */
final class ClassCacheTrainer {
  private static final String SCRIPT =
      """
      import session.jsonl
      import session.jsonl --json
      request add Work
      requirement add tests Pass
      candidate add --git-tree 4b825dc642cb6eb9a060e54bf8d69288fbee4904 --name first
      eval add --criterion tests --passed --requirement tests
      eval add --criterion speed --score 1.5 --json
      select --by speed
      candidate add --git-tree 4b825dc642cb6eb9a060e54bf8d69288fbee4904 --parent first
      retract --criterion speed --reason broken
      query standing first
      query descent first --json
      lineage
      append ci deploy staging --details {"version":1} --json
      hook claude < prompt.json
      hook claude --policy policy < call.json
      hook claude < call.json
      hook claude < result.json
      hook claude --check-claims < stop.json
      hook gemini < plain-call.json
      mcp < messages.jsonl
      append ci deploy staging --path trail.jsonl
      verify trail.jsonl
      verify --path trail.jsonl
      verify .sdd --audit-key audit.key
      log --tool Bash --since 2020-01-01
      log --json
      show last
      show @5
      review --all
      review --all --json
      review
      stats
      stats --json
      verify
      verify --json
      export --out training.deed
      verify training.deed
      export --out training.json
      validate training.json --require-profile bellbook-core-v1
      validate training.json --json
      prove @7 --out training.tlog-proof
      verify training.tlog-proof
      report --out report.html
      export short --format trace --out records
      verify records --log ledger
      export short --format bundle --out bundle.json
      verify bundle.json
      key public
      """;

  private ClassCacheTrainer() {}

  /** Takes a temporary directory as its argument. */
  public static void main(String[] args) throws IOException {
    Path directory = Files.createDirectories(Path.of(args[0]));
    TrainingInputWriter.writeFiles(directory);
    NativeSignatureEngine.runSelfTest();
    Map<String, String> environment =
        Map.of("DEEDBOOK_HOME", directory.resolve("home").toString(), "DEEDBOOK_LOG", "ledger");

    // A server that answers each call, if sed is installed.
    String proxy =
        Files.isExecutable(Path.of("/bin/sed"))
            ? "proxy -- /bin/sed s/\"method.*/\"result\":{}}/ < calls.jsonl"
            : "";
    for (String line : (SCRIPT + proxy).lines().toList()) {
      String[] parts = line.split(" < ", 2);
      byte[] input =
          parts.length == 1 ? new byte[0] : Files.readAllBytes(directory.resolve(parts[1]));
      Console console =
          new Console(OutputStream.nullOutputStream(), System.err, directory, environment)
              .withStandardInput(new ByteArrayInputStream(input));
      if (Main.run(List.of(parts[0].split(" ", -1)), console) >= ExitCodes.USAGE) {
        throw new IllegalStateException("training failed at: " + line);
      }
    }
  }
}
