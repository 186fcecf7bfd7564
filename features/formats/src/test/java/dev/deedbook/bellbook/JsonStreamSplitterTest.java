package dev.deedbook.bellbook;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonStreamSplitterTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          <<<<<<< HEAD~{}                | a merge conflict starts here (byte 1)
          {~<<<<<<< HEAD~"records":[]}   | a merge conflict starts here (byte 3)
          {"records":[~<<<<<<< HEAD~]}   | a merge conflict starts here (byte 14)
          {"records":[{},~]}             | a comma follows the last item (byte 15)
          """)
  void reportsMergeConflictsAndTrailingCommas(String text, String cause) throws IOException {
    Path file = Files.writeString(directory.resolve("receipt.json"), text.replace('~', '\n'));
    try (BellbookHistory receipt = Receipts.open(file, ReceiptLimits.DEFAULT, _ -> {})) {
      assertThat(String.valueOf(receipt.verification().fault())).contains(cause);
    }
  }
}
