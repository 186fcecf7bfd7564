package dev.deedbook.bundle;

import static java.util.Objects.requireNonNull;

import dev.deedbook.activity.Activity;
import dev.deedbook.activity.ActivityReader;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.store.DurableFiles;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Exports one run or session as a bundle, which is buffered in temporary files until {@link
 * #close}.
 */
public final class BundleExport implements Closeable {
  private final boolean isPublic;
  private final BundleWriter writer;
  private @Nullable BundleOutlineBuilder outline;

  public BundleExport(boolean isPublic) {
    this.isPublic = isPublic;
    writer = new BundleWriter(isPublic);
  }

  /**
   * Reads the run or session {@code id} in one pass, and rehashes the artifacts of its tasks. All
   * validation happens here, before any output is written.
   */
  public DurableFiles.ContentWriter prepareBundle(VerifiedEvidence ledger, String id)
      throws IOException {
    try (var timeline = new BundleItemWriter(writer, !isPublic)) {
      Activity activity =
          ActivityReader.read(
              ledger,
              id,
              record -> {
                if (outline == null) {
                  outline = new BundleOutlineBuilder(record);
                  timeline.writeFirstEvent(record, id);
                }
                outline.addRecord(record);
                timeline.add(record);
              });
      timeline.finish(requireNonNull(outline).getLastRecord(), activity);
      return writer.finish(outline.toJson(ledger, activity));
    }
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }
}
