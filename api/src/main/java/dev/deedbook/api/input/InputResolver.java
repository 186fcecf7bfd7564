package dev.deedbook.api.input;

import dev.deedbook.api.MissingInputException;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationException;
import dev.deedbook.api.format.LedgerDirectoryFormat;
import dev.deedbook.api.format.StandaloneFormat;
import dev.deedbook.bellbook.BellbookLogDirectory;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.store.DirectoryStore;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.stream.TextFiles;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Resolves and verifies the inputs of one operation. Closing it deletes its temporary files. */
public final class InputResolver implements Closeable {

  private final OperationContext context;
  private final List<Path> temporaryFiles = new ArrayList<>();

  public InputResolver(OperationContext context) {
    this.context = context;
  }

  /**
   * Returns a readable path. A pipe, or "-" for standard input, is copied to a temporary file,
   * since it is read twice.
   */
  public Path resolveReadable(Path input) throws IOException {
    String name = input.toString();
    if (name.equals("-")) {
      return checkEncoding(
          copyToTemporaryFile(context.listener().getStandardInput()), "standard input");
    }
    Path path = context.resolvePath(input);
    if (!Files.isReadable(path)) {
      throw new MissingInputException(
          "cannot read "
              + name
              + (Files.exists(path) ? ": permission denied" : ": no such file or directory"));
    }
    if (Files.isDirectory(path)) {
      return path;
    }
    if (Files.isRegularFile(path)) {
      return checkEncoding(path, name);
    }
    try (InputStream pipe = new FileInputStream(path.toFile())) {
      return checkEncoding(copyToTemporaryFile(pipe), name);
    }
  }

  /**
   * Resolves {@code input}. For null, returns the ledger's directory, or null if it has an address.
   */
  public @Nullable Path resolveOrLedger(@Nullable Path input) throws IOException {
    return input == null ? context.getLedger().findDirectory() : resolveReadable(input);
  }

  private static Path checkEncoding(Path file, String name) {
    try (InputStream in = DurableFiles.openAtOffset(file, 0)) {
      TextFiles.validatePrefix(in, name);
    } catch (IOException e) {
      throw new MissingInputException("cannot read " + OperationException.describeCause(e), e);
    }
    return file;
  }

  private Path copyToTemporaryFile(InputStream in) throws IOException {
    Path copy = Files.createTempFile("deedbook", ".input");
    temporaryFiles.add(copy);
    // Files.copy would replace the file, and lose its owner-only permissions.
    try (OutputStream out = Files.newOutputStream(copy)) {
      in.transferTo(out);
    }
    return copy;
  }

  /**
   * Detects the format to verify. In a project directory, the .deedbook ledger takes precedence.
   */
  public InputFormat detectFormatToVerify(@Nullable Path path) throws IOException {
    if (path == null) {
      return InputFormat.LEDGER;
    }
    InputFormat format = Files.exists(path) ? InputFormat.detect(path) : InputFormat.LEDGER;
    if (!LedgerDirectoryFormat.isProjectDirectory(path)) {
      return format;
    }
    if (format.getImplementation() instanceof StandaloneFormat) {
      context
          .listener()
          .onWarning(
              "This is about the directory's ledger. To check Bernstein's journals or TRACE records, name them.");
    }
    return InputFormat.LEDGER;
  }

  /**
   * Verifies the history at {@code path}, or the context's ledger if it is null. A file of unknown
   * format is parsed as a receipt, and so is invalid.
   */
  public VerifiedEvidence verify(@Nullable Path path, Verifier verifier) throws IOException {
    if (path == null) {
      return verifier.open(context.getLedger().openStore());
    }
    boolean isLedger = !Files.exists(path) || LedgerDirectoryFormat.isProjectDirectory(path);
    InputFormat format = isLedger ? InputFormat.LEDGER : InputFormat.detect(path);
    return format.getImplementation().openHistory(context, path, verifier);
  }

  /** Opens a history, which must be intact. With explicit rules, a missing log is an empty one. */
  public VerifiedEvidence verifyHistory(@Nullable Path path) throws IOException {
    Rules rules = context.readExplicitRules();
    VerifiedEvidence evidence =
        rules != null
                && path != null
                && !Files.isRegularFile(path)
                && !DirectoryStore.containsLedger(path)
            ? BellbookLogDirectory.open(path, rules)
            : verify(
                path,
                new Verifier(context.getHome())
                    .withProgressListener(context.listener().trackProgress("entries")));
    requireIntactOrClose(evidence);
    String location =
        path == null ? context.getLedger().formatLocation() : context.formatPath(path);
    // A program that starts a new log expects it to be empty.
    Consumer<String> reporter =
        evidence.getReplayResult().history().size() == 0
            ? context.listener()::onNote
            : context.listener()::onWarning;
    evidence.verification().findings().stream()
        .filter(finding -> finding.answer() == VerificationStatus.UNVOUCHED)
        .forEach(finding -> reporter.accept("Note on " + location + ": " + finding.text() + "."));
    return evidence;
  }

  @Override
  public void close() throws IOException {
    for (Path copy : temporaryFiles) {
      Files.deleteIfExists(copy);
    }
  }

  static void requireIntactOrClose(VerifiedEvidence evidence) throws IOException {
    try {
      evidence.requireIntact();
    } catch (LedgerException e) {
      evidence.close();
      throw e;
    }
  }
}
