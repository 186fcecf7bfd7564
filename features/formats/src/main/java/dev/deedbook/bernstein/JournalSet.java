package dev.deedbook.bernstein;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonReader;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.ledger.error.Fault;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.stream.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** The journals under a path, ordered by run id. */
public record JournalSet(List<BernsteinJournal> runs) {
  static final String MISSING_JOURNAL_MESSAGE = "a sealed journal is missing";

  private static final String SDD = ".sdd";
  private static final int SNIFFED_BYTES = 64 << 10;
  private static final int LISTED_RUNS_MAX = 3;

  public JournalSet {
    runs = List.copyOf(runs);
  }

  /**
   * Finds the runs in a project directory, its {@code .sdd} directory under any name, the {@code
   * runs} directory in that, a run directory, or one journal file. Any other path gives an empty
   * set.
   */
  public static JournalSet discover(Path inputPath) throws IOException {
    Path path = inputPath.toAbsolutePath();
    if (!Files.exists(path)) {
      return new JournalSet(List.of());
    }
    // Resolve symbolic links to find the seal, unless the link itself is in a runs directory.
    path =
        BernsteinJournal.isInRunsDirectory(path) && path.equals(path.normalize())
            ? path
            : path.toRealPath();
    Path file = Files.isDirectory(path) ? path.resolve(BernsteinJournal.FILE_NAME) : path;
    if (Files.isRegularFile(file)
        && (BernsteinJournal.isInRunsDirectory(file) || looksLikeJournal(file))) {
      return new JournalSet(List.of(new BernsteinJournal(file)));
    }
    Path root =
        Files.isDirectory(path.resolve(SDD))
            ? path.resolve(SDD)
            : BernsteinJournal.getFileName(path).equals(BernsteinJournal.RUNS_DIRECTORY)
                ? requireNonNull(path.getParent())
                : path;
    var ids =
        new TreeSet<>(
            listDirectoriesContaining(
                BernsteinJournal.FILE_NAME, root.resolve(BernsteinJournal.RUNS_DIRECTORY)));
    ids.addAll(
        listDirectoriesContaining(
            LineageSpine.FILE_NAME, root.resolve(BernsteinJournal.LINEAGE_DIRECTORY)));
    var runs = new ArrayList<BernsteinJournal>();
    for (String id : ids) {
      var run =
          new BernsteinJournal(
              root.resolve(BernsteinJournal.RUNS_DIRECTORY)
                  .resolve(id)
                  .resolve(BernsteinJournal.FILE_NAME));
      if (run.exists() || run.readSpine(SealTrustPolicy.ANY).getSeal() != null) {
        runs.add(run);
      }
    }
    return new JournalSet(runs);
  }

  /** Whether {@code path} is a Bernstein path, even one with no run yet. */
  public static boolean isBernsteinPath(Path path) throws IOException {
    return (Files.isDirectory(path) && BernsteinJournal.getFileName(path).equals(SDD))
        || !discover(path).runs.isEmpty();
  }

  /** Throws for an inaccessible directory, since a run in it would go unverified. */
  private static List<String> listDirectoriesContaining(String file, Path parent)
      throws IOException {
    var names = new ArrayList<String>();
    if (Files.isDirectory(parent)) {
      try (DirectoryStream<Path> directories =
          Files.newDirectoryStream(parent, Files::isDirectory)) {
        for (Path directory : directories) {
          if (!Files.isExecutable(directory)) {
            throw new AccessDeniedException(directory.toString());
          }
          if (Files.isRegularFile(directory.resolve(file))) {
            names.add(BernsteinJournal.getFileName(directory));
          }
        }
      }
    }
    return names;
  }

  /** Recognizes a file named journal.jsonl even if its first line is corrupt. */
  private static boolean looksLikeJournal(Path file) throws IOException {
    byte[] start;
    try (InputStream in = DurableFiles.openAtOffset(file, 0)) {
      start = in.readNBytes(SNIFFED_BYTES);
    }
    String text = new String(start, ISO_8859_1);
    if (BernsteinJournal.getFileName(file).equals(BernsteinJournal.FILE_NAME)
        && text.contains("\"event_hash\":")) {
      return true;
    }
    var in = new JsonReader(start, TextFiles.getBomLength(start), start.length).withPythonDialect();
    var missing = new HashSet<>(JournalRow.ENVELOPE);
    try {
      for (boolean more = in.beginContainer('{', '}'); more; more = in.hasNextItem('}')) {
        if (missing.remove(in.readString()) && missing.isEmpty()) {
          return true;
        }
        in.expect(':');
        in.skipValue();
      }
      return false;
    } catch (JsonException e) {
      return false;
    }
  }

  /**
   * Checks each run's chain and seal, up to the first fault.
   *
   * @throws LedgerException if there is neither a row nor a seal
   */
  public Verification verify(SealTrustPolicy signer) throws IOException {
    var runIdsByWarning = new LinkedHashMap<String, List<String>>();
    var profiles = new TreeSet<String>();
    long rowCount = 0;
    long sealCount = 0;
    for (BernsteinJournal run : runs) {
      List<String> warnings = List.of(MISSING_JOURNAL_MESSAGE);
      if (run.exists()) {
        JournalSealCheck check = run.verify(signer, null);
        Fault fault = check.findFault();
        if (fault != null) {
          return Verification.createInvalid("Bernstein journal", run.addRunId(fault));
        }
        warnings = check.listWarnings(run.getRunId(), signer);
        rowCount += check.chain().getRowCount();
        sealCount +=
            check.spine().getSeal() != null && check.spine().getCorruption() == null ? 1 : 0;
        profiles.add(check.chain().getProfile().label);
      }
      warnings.forEach(warning ->
          runIdsByWarning.computeIfAbsent(warning, _ -> new ArrayList<>()).add(run.getRunId()));
    }
    if (rowCount == 0) {
      throw new LedgerException(
          LedgerException.Problem.MISSING,
          runIdsByWarning.containsKey(MISSING_JOURNAL_MESSAGE)
              ? MISSING_JOURNAL_MESSAGE
                  + " in "
                  + formatRunIds(runIdsByWarning.get(MISSING_JOURNAL_MESSAGE))
              : "there is no row of a Bernstein journal");
    }
    Verification verification =
        Verification.createUnsigned(describeSubject(rowCount))
            .withChecked(
                "every row's hashes, index and link (" + String.join(" and ", profiles) + ")");
    for (Map.Entry<String, List<String>> warning : runIdsByWarning.entrySet()) {
      verification =
          verification.withFinding(
              VerificationStatus.UNVOUCHED,
              (runs.size() == 1 ? "" : "in " + formatRunIds(warning.getValue()) + ", ")
                  + warning.getKey());
    }
    return (sealCount == 0 ? verification : addSealChecks(verification, sealCount, signer))
        .withUnchecked(
            "whether the steps follow the plan, which `deedbook replay --re-derive` checks");
  }

  private String describeSubject(long rowCount) {
    BernsteinJournal first = runs.getFirst();
    long present = runs.stream().filter(BernsteinJournal::exists).count();
    String description =
        runs.size() > 1
            ? (present == 1
                ? "the one remaining Bernstein run"
                : "each of " + present + " Bernstein runs")
            : first.isInStandardLayout()
                ? "Bernstein run " + first.getRunId()
                : "this Bernstein journal";
    return "hash chain of " + description + " (" + rowCount + (rowCount == 1 ? " row)" : " rows)");
  }

  private static Verification addSealChecks(
      Verification verification, long sealCount, SealTrustPolicy signer) {
    String seals = sealCount == 1 ? "the seal" : sealCount + " seals";
    Verification compared = verification.withChecked("the head and the bytes against " + seals);
    if (signer.key() != null) {
      return compared.withChecked(
          "the HMAC of " + seals + ", which any holder of the key can make");
    }
    return (signer.acceptsAnySigner() ? compared.withCaveat("any signer was accepted") : compared)
        .withUnchecked("the HMAC of " + seals + ", which needs --audit-key");
  }

  /** Formats the first few {@code ids} for a message. */
  public static String formatRunIds(List<String> ids) {
    int shown = Math.min(ids.size(), LISTED_RUNS_MAX);
    return (ids.size() == 1 ? "run " : "runs ")
        + String.join(", ", ids.subList(0, shown))
        + (shown == ids.size() ? "" : " and " + (ids.size() - shown) + " more");
  }
}
