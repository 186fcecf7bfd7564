package dev.deedbook.api.export.spi;

import java.io.IOException;
import java.util.Set;

/** One export format. Implementations are stateless. */
public interface Exporter {
  /** Returns the value of {@code --format}. */
  String getName();

  /** Returns one line for the help. */
  String getDescription();

  /**
   * Returns the format-specific options that it accepts, such as "--sign-key", "--rules" or "RUN".
   */
  Set<String> getSupportedOptions();

  /** Writes the export. Every check must precede the first byte of output. */
  ExportResult export(ExportJob job) throws IOException;
}
