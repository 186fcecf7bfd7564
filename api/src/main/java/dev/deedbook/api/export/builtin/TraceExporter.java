package dev.deedbook.api.export.builtin;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.activity.Activity;
import dev.deedbook.activity.DataClass;
import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.export.spi.ExportJob;
import dev.deedbook.api.export.spi.ExportResult;
import dev.deedbook.api.export.spi.Exporter;
import dev.deedbook.api.input.VerifiedActivities;
import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.run.TaskAttempt;
import dev.deedbook.store.DirectoryStore;
import dev.deedbook.trace.TraceRecordSet;
import dev.deedbook.trace.TraceRecordSigner;
import dev.deedbook.trace.TrustRecord;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;

/** Exports one run or session as a directory of signed TRACE records. */
public final class TraceExporter implements Exporter {
  @Override
  public String getName() {
    return "trace";
  }

  @Override
  public String getDescription() {
    return "A directory of signed TRACE records: one for each hop, and their aggregate";
  }

  @Override
  public Set<String> getSupportedOptions() {
    return Set.of("RUN", "--sign-key", "--data-class");
  }

  @Override
  public ExportResult export(ExportJob job) throws IOException {

    Path directory = job.context().resolvePath(RequestChecks.requirePresent(job.out(), "out"));
    String directoryName = job.context().formatPath(directory);
    requireNoRecords(directory, directoryName);
    try (VerifiedActivities activities = job.openActivities()) {
      Activity activity = activities.read(job.options().getRunReference());
      List<TrustRecord> records = signRecords(job, activities.ledger(), activity);
      Files.createDirectories(directory);
      // The aggregate is written last, so that a partial export does not verify as complete.
      for (TrustRecord record : records) {
        Files.write(
            directory.resolve(record.fileName()), record.toBytes(), StandardOpenOption.CREATE_NEW);
      }
      return new ExportResult(
          getName(),
          job.out(),
          List.of(
              "Wrote "
                  + TextFormatter.formatCount(records.size() - 1, "TRACE record")
                  + " of "
                  + activity.id()
                  + ", and their aggregate, to "
                  + directoryName
                  + ".",
              "They are Level 0, software-only. Others check them with `deedbook verify DIR --trust KEY`."),
          null,
          Json.newObject()
              .put("format", getName())
              .put("run", activity.id())
              .put("folder", directoryName)
              .put("files", Json.arrayOf(records, record -> Json.of(record.fileName())))
              .build());
    }
  }

  private static List<TrustRecord> signRecords(
      ExportJob job, VerifiedEvidence ledger, Activity activity) throws IOException {
    DataClass dataClass = job.options().dataClass();
    RequestChecks.require(
        dataClass == null || !activity.isRun(),
        "--data-class is for a captured session; a run has those of its plan");
    var signer =
        new TraceRecordSigner(
            job.findSigningKey(ledger),
            job.getSigningTime(),
            computeProgramDigest(),
            requireNonNullElse(dataClass, DataClass.DEFAULT));
    return signer.signRecords(ledger, activity);
  }

  /** Records of an earlier export would be mistaken for part of this one. */
  private static void requireNoRecords(Path directory, String directoryName) throws IOException {
    if (Files.exists(directory)
        && (!Files.isDirectory(directory)
            || DirectoryStore.containsLedger(directory)
            || TraceRecordSet.containsRecords(directory))) {
      throw new OperationFailedException(
          directoryName
              + (Files.isDirectory(directory) ? " holds records already" : " is a file")
              + "; name a new directory with --out");
    }
  }

  /** Returns all zeros if the program does not run from one file. */
  private static Digest computeProgramDigest() {
    Path firstEntry =
        Path.of(System.getProperty("java.class.path", "").split(File.pathSeparator, 2)[0]);
    return requireNonNullElse(TaskAttempt.hashFile(firstEntry), Digest.ZERO);
  }
}
