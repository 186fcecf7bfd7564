package dev.deedbook.api.evidence;

import dev.deedbook.api.MissingInputException;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.input.InputResolver;
import dev.deedbook.bellbook.ReceiptLimits;
import dev.deedbook.bellbook.Receipts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Validates a Bellbook receipt, with Bellbook's report and exit codes.
 *
 * @param maxSize the maximum file size in bytes; null or 0 for no limit
 */
public record ValidateRequest(Path receipt, List<String> requireProfile, @Nullable Long maxSize)
    implements Operation<ValidateResult> {
  public ValidateRequest {
    RequestChecks.requirePresent(receipt, "receipt");
    RequestChecks.require(
        requireProfile.stream().noneMatch(id -> id.isEmpty() || id.startsWith("-")),
        "--require-profile needs a profile's id");
    RequestChecks.requireInRange("max-size", maxSize, 0, Long.MAX_VALUE, 0);
  }

  @Override
  public ValidateResult execute(OperationContext context) throws IOException {
    try (var inputs = new InputResolver(context)) {
      Path file = inputs.resolveReadable(receipt);
      if (Files.isDirectory(file)) {
        throw new MissingInputException(
            receipt + " is a directory; `deedbook verify` checks a ledger");
      }
      if (maxSize != null && maxSize > 0 && Files.size(file) > maxSize) {
        throw new MissingInputException(
            receipt
                + " is larger than --max-size: "
                + Files.size(file)
                + " bytes exceed "
                + maxSize);
      }
      return new ValidateResult(
          Receipts.open(file, ReceiptLimits.DEFAULT, context.listener().trackProgress("records"))
              .createReport(requireProfile));
    }
  }
}
