package dev.deedbook.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TextFormatterTest {
  @Test
  void truncationNeverSplitsASurrogatePair() {
    assertThat(TextFormatter.toSingleLine(" a\n😀😀😀", 4)).isEqualTo("a 😀😀…");
  }
}
