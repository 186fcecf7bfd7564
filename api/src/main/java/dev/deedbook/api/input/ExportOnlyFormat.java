package dev.deedbook.api.input;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.format.FileProbe;

/**
 * The formats that Deedbook writes and does not read, so that none is reported as an invalid
 * receipt.
 */
enum ExportOnlyFormat {
  PROV("{\"prefix\":", "a PROV document", "a PROV library reads it"),
  OTLP("{\"resourceLogs\":", "a file of OpenTelemetry logs", "an OpenTelemetry collector reads it"),
  IN_TOTO("{\"payloadType\":", "an in-toto bundle", "a DSSE library checks its signatures"),
  ATTESTATION(
      "{\"head_hash\":",
      "a head attestation",
      "compare it with the head hash that `deedbook validate` gives for a receipt"),
  REPORT("<!doctypehtml>", "a page, such as a report", "verify the evidence that it was made from"),
  // CBOR's tag 18, and an array of four.
  SCITT(
      "\u00d2\u0084",
      "a COSE message, such as a SCITT statement",
      "a COSE library checks its signature");

  private final String prefix;
  private final String description;
  private final String advice;

  ExportOnlyFormat(String prefix, String description, String advice) {
    this.prefix = prefix;
    this.description = description;
    this.advice = advice;
  }

  static void rejectIfDetected(OperationContext context, FileProbe probe) {
    String text = probe.decodePrefix().replaceAll("\\s", "");
    for (ExportOnlyFormat format : values()) {
      if (text.startsWith(format.prefix)) {
        throw new OperationFailedException(
            context.formatPath(probe.getPath())
                + " is "
                + format.description
                + ", which Deedbook only writes; "
                + format.advice);
      }
    }
  }
}
