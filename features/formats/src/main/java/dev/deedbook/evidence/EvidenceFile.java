package dev.deedbook.evidence;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.crypto.Digest;
import dev.deedbook.files.NumberedLineReader;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonReader;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.ledger.error.Fault;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.pythonjson.PythonJson;
import dev.deedbook.redact.Redactor;
import dev.deedbook.store.DirectoryStore;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.store.PathLock;
import dev.deedbook.stream.LineBlockReader;
import dev.deedbook.stream.OrderedPipeline;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A file of mcp-evidence-ledger and its {@code .head} file. Writers are serialized by a {@code
 * .lock} file, which mcp-evidence-ledger itself ignores.
 */
public final class EvidenceFile implements AuditTrail {
  static final int LINE_BYTES_MAX = 32 << 20;
  private static final int TAIL_BYTES = 4096;

  private final Path file;
  private final Redactor redactor;
  private final Clock clock;
  private final DurableFiles disk = new DurableFiles();

  public EvidenceFile(Path file, Redactor redactor, Clock clock) {
    this.file = DirectoryStore.resolveRealPath(file);
    this.redactor = redactor;
    this.clock = clock;
  }

  /**
   * Whether {@code file}, whose first bytes are {@code start}, has this format, even if corrupt.
   */
  public static boolean looksLikeEvidenceFile(Path file, byte[] start) {
    String text = new String(start, ISO_8859_1);
    return Files.exists(resolveSibling(DirectoryStore.resolveRealPath(file), ".head"))
        || (text.contains("\"record_hash\"")
            && text.contains("\"prev_hash\"")
            && text.contains("\"actor\"")
            && !text.contains("\"origin\":\"deedbook/")
            && !text.startsWith("PK"))
        || text.replace(" ", "").matches("(?s).{0,3}\\{\"action\":\"[^\n]*\",\"actor\":\".*");
  }

  private static Path resolveSibling(Path file, String suffix) {
    return file.resolveSibling(file.getFileName() + suffix);
  }

  /** Redacts and records a statement. It is durable when this returns. */
  @SuppressWarnings("try")
  public TrailRecord append(String actor, String action, String target, Json details)
      throws IOException {
    Json redacted =
        new JsonReader(redactor.redactJson(new JsonWriter().writeValue(details).toBytes()))
            .withTolerantDialect()
            .readDocument();
    Files.createDirectories(requireNonNull(file.getParent()));
    try (PathLock lock = PathLock.acquireExclusive(resolveSibling(file, ".lock"))) {
      TrailHead last = prepareToAppend();
      TrailRecord record =
          new TrailRecord(
                  last.seq() + 1,
                  TrailRecord.formatTimestamp(clock.instant()),
                  redactor.redactText(actor),
                  redactor.redactText(action),
                  redactor.redactText(target),
                  redacted,
                  last.hash(),
                  "")
              .withComputedHash();
      JsonWriter line = PythonJson.write(record.toJson(), new JsonWriter()).writeAscii('\n');
      if (line.length() > LINE_BYTES_MAX) {
        throw LedgerException.createRefused(
            "the record exceeds the limit of " + (LINE_BYTES_MAX >> 20) + " MiB");
      }
      disk.write(file, Files.size(file), line.getBuffer(), line.length());
      disk.replace(resolveSibling(file, ".head"), TrailHead.of(record).toBytes());
      return record;
    }
  }

  /**
   * Makes the file end in a complete line, and returns the last record's position. Reads only the
   * tail.
   */
  private TrailHead prepareToAppend() throws IOException {
    TrailHead head = TrailHead.read(resolveSibling(file, ".head"));
    List<LineBlockReader.Line> tail = Files.exists(file) ? readLastLines() : List.of();
    LineBlockReader.Line torn =
        !tail.isEmpty() && ParsedTrailLine.of(tail.getLast()).isTorn() ? tail.getLast() : null;
    int completeLineCount = tail.size() - (torn == null ? 0 : 1);
    ParsedTrailLine end =
        completeLineCount == 0 ? null : ParsedTrailLine.of(tail.get(completeLineCount - 1));
    TrailHead last =
        end == null ? TrailHead.NONE : requireNonNullElse(end.position(), TrailHead.NONE);
    boolean dropped = head != null && head.seq() >= last.seq() && !head.equals(last);
    if ((end != null && !end.hashMatches()) || dropped || (torn != null && !last.equals(head))) {
      throw new LedgerException(
          LedgerException.Problem.INVALID,
          "nothing was appended, because the end of "
              + file
              + " is damaged or is not what its .head file names. Verify it");
    }
    if (torn != null) {
      byte[] fragment = Arrays.copyOfRange(torn.bytes(), torn.from(), torn.to());
      disk.replace(resolveSibling(file, ".torn-" + Digest.sha256(fragment).toShortHex()), fragment);
      disk.truncate(file, torn.offset());
    } else if (!Files.exists(file)) {
      disk.replace(file, new byte[0]);
    } else if (end != null && end.isUnterminated()) {
      disk.write(file, Files.size(file), new byte[] {'\n'}, 1);
    }
    return last;
  }

  /** Returns at least the last two non-blank lines, if the file has that many. */
  private List<LineBlockReader.Line> readLastLines() throws IOException {
    for (long window = TAIL_BYTES; ; window *= 8) {
      long offset = Math.max(0, Files.size(file) - window);
      var tail = new ArrayList<LineBlockReader.Line>();
      try (InputStream in = DurableFiles.openAtOffset(file, offset)) {
        var lines = new NumberedLineReader(in, offset, LINE_BYTES_MAX);
        for (LineBlockReader.Line line = lines.next(); line != null; line = lines.next()) {
          tail.add(line);
        }
      }
      if (offset == 0 || tail.size() > 2) {
        return tail;
      }
    }
  }

  /** A consistent snapshot of the head and the file length. */
  private record Extent(@Nullable TrailHead head, long length) {}

  @SuppressWarnings("try")
  private Extent readExtent() throws IOException {
    Path lockFile = resolveSibling(file, ".lock");
    try (PathLock lock = Files.exists(lockFile) ? PathLock.acquireShared(lockFile) : null) {
      return new Extent(
          TrailHead.read(resolveSibling(file, ".head")), Files.exists(file) ? Files.size(file) : 0);
    }
  }

  private void read(long length, OrderedPipeline.Output<ParsedTrailLine> output)
      throws IOException {
    if (length == 0) {
      return;
    }
    try (InputStream in = DurableFiles.openAtOffset(file, 0)) {
      OrderedPipeline.run(
          new LineBlockReader(in, 0, LINE_BYTES_MAX),
          block -> {
            var results = new ArrayList<ParsedTrailLine>();
            for (LineBlockReader.Line line : block.splitLines()) {
              if (line.offset() < length) {
                results.add(ParsedTrailLine.of(line));
              }
            }
            return results;
          },
          results -> {
            for (ParsedTrailLine result : results) {
              if (!output.accept(result)) {
                return false;
              }
            }
            return true;
          });
    }
  }

  @Override
  public TrailVerification verify() throws IOException {
    try {
      return verifyChain(readExtent(), null).finish();
    } catch (LedgerException e) {
      TrailVerification chain =
          verifyChain(new Extent(null, Files.exists(file) ? Files.size(file) : 0), null).finish();
      return chain.isOk()
          ? TrailVerification.createUnverified(chain.checkedCount(), String.valueOf(e.getMessage()))
          : chain;
    }
  }

  private TrailChainVerifier verifyChain(
      Extent extent, OrderedPipeline.@Nullable Output<TrailRecord> verifiedSink)
      throws IOException {
    var verifier = new TrailChainVerifier(extent.head);
    read(
        extent.length,
        read ->
            verifier.verifyLine(read)
                && (verifiedSink == null
                    || read.position() == null
                    || verifiedSink.accept(TrailRecord.read(read.line()))));
    return verifier;
  }

  /** Verifies the file, and returns the result in the form that all formats share. */
  public Verification toVerification() throws IOException {
    TrailVerification check = verify();
    if (check.answer() == VerificationStatus.INVALID) {
      return Verification.createInvalid(
          "evidence ledger", new Fault(check.breakSeq(), null, check.reason()));
    }
    Verification chain =
        Verification.createUnsigned(
                "evidence ledger of "
                    + check.checkedCount()
                    + (check.checkedCount() == 1 ? " record" : " records"))
            .withChecked("the hash chain")
            .withUnchecked(
                "signer: anyone can rewrite this format with fresh hashes. `deedbook import` seals it");
    if (!check.isOk()) {
      if (check.checkedCount() == 0) {
        throw new LedgerException(LedgerException.Problem.MISSING, check.reason());
      }
      return chain.withFinding(check.answer(), check.reason());
    }
    TrailHead head = readExtent().head;
    return head != null && head.seq() >= check.checkedCount() - 1
        ? chain.withChecked("the .head file")
        : chain.withUnchecked(
            "the end: "
                + (head == null ? "there is no .head file" : "the .head file is behind")
                + ", so dropped records would not show");
  }

  /** Passes each verified record to {@code sink}, and throws at the first fault. */
  public void forEachVerifiedRecord(OrderedPipeline.Output<TrailRecord> sink) throws IOException {
    TrailVerification check = verifyChain(readExtent(), sink).finish();
    if (check.answer() == VerificationStatus.INVALID) {
      throw new LedgerException(LedgerException.Problem.INVALID, check.formatSummary());
    }
  }

  @Override
  public @Nullable TrailRecord get(long seq) throws IOException {
    var found = new ArrayList<TrailRecord>();
    forEach(record -> record.seq() != seq || !found.add(record));
    return found.isEmpty() ? null : found.getFirst();
  }

  @Override
  public void find(RecordFilter search, Consumer<TrailRecord> found) throws IOException {
    forEach(record -> {
      if (search.matches(record)) {
        found.accept(record);
      }
      return true;
    });
  }

  /** Passes each record to {@code sink} without verifying the chain. */
  private void forEach(OrderedPipeline.Output<TrailRecord> sink) throws IOException {
    read(
        Files.exists(file) ? Files.size(file) : 0,
        read -> {
          if (read.parseError() != null && !read.isTorn()) {
            throw new LedgerException(
                LedgerException.Problem.INVALID,
                file + " has a line that is not a record: " + read.parseError() + ". Verify it");
          }
          return read.position() == null || sink.accept(TrailRecord.read(read.line()));
        });
  }
}
