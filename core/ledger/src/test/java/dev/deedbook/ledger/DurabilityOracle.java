package dev.deedbook.ledger;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.entry.Entry;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.chain.ChainState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Tracks what a ledger has acknowledged, and asserts that it survives a fault. */
public final class DurabilityOracle {
  private final Map<Long, String> texts = new ConcurrentHashMap<>();
  private final Set<Long> erased = ConcurrentHashMap.newKeySet();
  private final Set<PublicKey> keys = ConcurrentHashMap.newKeySet();
  private final Map<Long, Digest> hashes = new ConcurrentHashMap<>();

  void expectStored(long n, String text) {
    assertThat(texts.put(n, text)).as("what was acknowledged before as entry %d", n).isNull();
  }

  void expectErased(long n) {
    erased.add(n);
  }

  void expectRotation(PublicKey key) {
    keys.add(key);
  }

  /** Commits {@code text}, and adds it to the expected content. */
  long commitText(Ledger ledger, String text) throws IOException {
    long n = LedgerFixture.commitWithContent(ledger, text).entry().n();
    expectStored(n, text);
    return n;
  }

  /** Adds all current entries of {@code ledger} to the expected state. */
  public void expectCurrentEntries(Ledger ledger) throws IOException {
    Entry last = ledger.read(snapshot -> snapshot.readEntry(snapshot.getHead().size() - 1));
    hashes.put(last.n(), last.hash());
  }

  /** Asserts that {@code ledger} is valid before recovery. It may have an unsealed tail. */
  void assertBeforeRecovery(Ledger ledger) throws IOException {
    if (!ledger.exists()) {
      assertThat(texts).isEmpty();
      assertThat(hashes).isEmpty();
      return;
    }
    assertThat(ledger.verify().fault()).isNull();
    ledger.read(snapshot -> {
      for (Map.Entry<Long, String> text : texts.entrySet()) {
        long n = text.getKey();
        assertThat(snapshot.getHead().size()).as("the number of entries").isGreaterThan(n);
        if (!snapshot.isErased(snapshot.readEntry(n))) {
          assertThat(erased).doesNotContain(n);
          assertThat(snapshot.readContent(snapshot.readEntry(n)).parseJson())
              .isEqualTo(Json.of(text.getValue()));
        }
      }
      for (Map.Entry<Long, Digest> hash : hashes.entrySet()) {
        assertThat(snapshot.getHead().size())
            .as("the number of entries")
            .isGreaterThan(hash.getKey());
        assertThat(snapshot.readEntry(hash.getKey()).hash()).isEqualTo(hash.getValue());
      }
      assertThat(snapshot.listSigners().containsAll(keys)).as("every rotation is there").isTrue();
      return true;
    });
  }

  /**
   * Asserts that {@code ledger} is clean except for gaps, and that no file under {@code
   * rootDirectory} contains erased text.
   */
  void assertAfterRecovery(Ledger ledger, Path rootDirectory) throws IOException {
    assertBeforeRecovery(ledger);
    Verification verification = ledger.verify();
    boolean hasGap =
        ledger.read(snapshot -> snapshot.index.getChain().getCounter(ChainState.Counter.GAP) != 0);
    assertThat(verification.answer())
        .as("%s", verification.findings())
        .isEqualTo(hasGap ? VerificationStatus.INCOMPLETE : VerificationStatus.CLEAN);
    var erasedTexts = new ArrayList<String>();
    for (Map.Entry<Long, String> text : texts.entrySet()) {
      if (ledger.read(snapshot -> snapshot.isErased(snapshot.readEntry(text.getKey())))) {
        erasedTexts.add(text.getValue());
      }
    }
    try (Stream<Path> files = erasedTexts.isEmpty() ? Stream.empty() : Files.walk(rootDirectory)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String bytes = Files.readString(file, ISO_8859_1);
        assertThat(erasedTexts).as("erased, but in %s", file).noneMatch(bytes::contains);
      }
    }
  }
}
