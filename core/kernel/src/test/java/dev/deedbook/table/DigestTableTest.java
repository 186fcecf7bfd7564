package dev.deedbook.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.crypto.Digest;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DigestTableTest {
  private final TableSet tables = new TableSet();
  private final DigestTable table = new DigestTable(tables, "test");

  private static Digest createKey(int index) {
    return Digest.sha256("key " + index);
  }

  @Test
  void findsEveryKeyAfterGrowthAndRollback() {
    IntStream.range(0, 20_000).forEach(index -> table.add(createKey(index)));
    int savepoint = tables.createSavepoint();
    IntStream.range(20_000, 60_000).forEach(index -> table.add(createKey(index)));
    assertThat(IntStream.range(0, 60_000).filter(index -> table.indexOf(createKey(index)) != index))
        .isEmpty();
    tables.rollBackToSavepoint(savepoint);
    assertThat(
            IntStream.range(0, 60_000)
                .filter(index ->
                    table.indexOf(createKey(index))
                        != (index < 20_000 ? index : DigestTable.ABSENT)))
        .isEmpty();
  }

  @Test
  void findsKeysByAnyPrefix() {
    IntStream.range(0, 2_000).forEach(index -> table.add(createKey(index)));
    for (int digits : new int[] {1, 4, 11, 12, 13, 64}) {
      String prefix = createKey(77).hex().substring(0, digits);
      assertThat(table.findByPrefix(prefix))
          .isEqualTo(
              IntStream.range(0, 2_000)
                  .filter(index -> createKey(index).hex().startsWith(prefix))
                  .boxed()
                  .toList());
    }
  }
}
