package dev.deedbook.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.store.DurableFiles;
import dev.deedbook.testing.DirectoryTrees;
import dev.deedbook.tlog.CanonicalBase64;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** For tests in which the owner or an attacker restores an earlier copy of a ledger and its key. */
abstract class AuditFixture extends CliFixture {
  void appendStatement(String target) throws IOException {
    runCli("append", "ci", "deploy", target).assertExitCode(0);
  }

  String getPublicKey(Object... options) throws IOException {
    return runCli(Stream.concat(Stream.of("key", "public"), Stream.of(options)).toArray())
        .assertExitCode(0)
        .stdout()
        .strip();
  }

  static void replaceDirectory(Path source, Path destination) throws IOException {
    new DurableFiles().delete(destination);
    DirectoryTrees.copyTree(source, destination);
  }

  /** Copies the ledger to the directory "stolen", and only its key to the home "thief". */
  void copyLedgerAndKeyToThief() throws IOException {
    replaceDirectory(
        getWorkingDirectory().resolve(".deedbook"), getWorkingDirectory().resolve("stolen"));
    Files.createDirectories(temporaryDirectory.resolve("thief"));
    replaceDirectory(
        temporaryDirectory.resolve("home/keys"), temporaryDirectory.resolve("thief/keys"));
  }

  /** Returns the proof in {@code file} with {@code edit} applied to its extra data. */
  String editProofExtraData(String file, UnaryOperator<String> edit) throws IOException {
    String proof = Files.readString(getWorkingDirectory().resolve(file));
    String extra = proof.lines().toList().get(1).substring("extra ".length());
    return proof.replace(
        extra,
        CanonicalBase64.encode(
            edit.apply(new String(CanonicalBase64.decode(extra), UTF_8)).getBytes(UTF_8)));
  }
}
