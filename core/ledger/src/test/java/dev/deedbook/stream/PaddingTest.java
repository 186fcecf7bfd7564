package dev.deedbook.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

/** Padding costs no object and no stack frame for each repetition. */
class PaddingTest {
  @Test
  void aRunOfBlankLinesIsOneElementThatKeepsTheLineNumbers() throws IOException {
    byte[] text = ("a\n" + "\n \r\n".repeat(500_000) + " b\n\n ").getBytes(UTF_8);
    var blocks = new LineBlockReader(new ByteArrayInputStream(text), 0, 1 << 20);
    var nonBlankLineNumbers = new ArrayList<Long>();
    long lineNumber = 0;
    long offset = 0;
    for (LineBlockReader.Block block = blocks.next(); block != null; block = blocks.next()) {
      assertThat(block.splitLines()).hasSizeLessThan(5);
      for (LineBlockReader.Line line : block.splitLines()) {
        assertThat(line.offset()).isEqualTo(offset);
        offset = line.end();
        lineNumber += line.count();
        if (!line.isBlank()) {
          nonBlankLineNumbers.add(lineNumber);
        }
      }
    }
    assertThat(nonBlankLineNumbers).containsExactly(1L, 1_000_002L);
    assertThat(offset).isEqualTo(text.length);
  }

  private static byte[] compress(String text) throws IOException {
    var compressed = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(compressed)) {
      out.write(text.getBytes(UTF_8));
    }
    return compressed.toByteArray();
  }

  @Test
  void gzipDataMayHaveAnyNumberOfEmptyMembers() throws IOException {
    var file = new ByteArrayOutputStream();
    byte[] empty = compress("");
    file.write(compress("first "));
    for (int count = 0; count < 100_000; count++) {
      file.write(empty);
    }
    file.write(compress("last"));
    assertThat(new GzipStream(new ByteArrayInputStream(file.toByteArray()), 512))
        .hasContent("first last");
  }
}
