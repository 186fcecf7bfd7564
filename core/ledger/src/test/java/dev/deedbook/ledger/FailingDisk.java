package dev.deedbook.ledger;

import dev.deedbook.store.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Set;

/**
 * Fails one disk operation, or all from that one on. {@code SUCCEEDS_BUT_REPORTS_FAILURE} models a
 * failed sync.
 */
public final class FailingDisk extends DurableFiles {
  public enum FailureMode {
    FAILS,
    HALF_SUCCEEDS,
    SUCCEEDS_BUT_REPORTS_FAILURE,
    DISK_STAYS_FULL
  }

  private final FailureMode failureMode;
  public int remainingSteps = Integer.MAX_VALUE;
  public boolean failed;

  public FailingDisk(FailureMode failureMode) {
    this.failureMode = failureMode;
  }

  private interface Step {
    void run(boolean isPartial) throws IOException;
  }

  private void runStep(Step step) throws IOException {
    boolean fails =
        remainingSteps-- == 0 || (failureMode == FailureMode.DISK_STAYS_FULL && remainingSteps < 0);
    if (!fails
        || failureMode == FailureMode.HALF_SUCCEEDS
        || failureMode == FailureMode.SUCCEEDS_BUT_REPORTS_FAILURE) {
      step.run(fails && failureMode == FailureMode.HALF_SUCCEEDS);
    }
    failed |= fails;
    if (fails) {
      throw new IOException("No space left on device");
    }
  }

  @Override
  public void write(Path file, long offset, byte[] bytes, int length) throws IOException {
    runStep(isPartial -> super.write(file, offset, bytes, isPartial ? length / 2 : length));
  }

  @Override
  public void truncate(Path file, long length) throws IOException {
    runStep(
        isPartial -> super.truncate(file, isPartial ? (length + Files.size(file)) / 2 : length));
  }

  /** A partial replacement leaves a temporary file that was never renamed. */
  @Override
  protected void replace(
      Path file, DurableFiles.ContentWriter contents, Set<PosixFilePermission> permissions)
      throws IOException {
    runStep(isPartial ->
        super.replace(
            isPartial ? file.resolveSibling("." + file.getFileName() + ".abc") : file,
            contents,
            permissions));
  }

  @Override
  public void delete(Path path) throws IOException {
    runStep(isPartial ->
        super.delete(isPartial ? listDirectory(path).stream().findFirst().orElse(path) : path));
  }
}
