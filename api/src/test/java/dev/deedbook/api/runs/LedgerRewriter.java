package dev.deedbook.api.runs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Options;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.payload.Capability;
import dev.deedbook.payload.Payload;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Ref;
import dev.deedbook.store.DirectoryStore;
import dev.deedbook.store.DurableFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Rewrites a ledger with its owner's key, with some records changed or omitted. */
final class LedgerRewriter {
  private LedgerRewriter() {}

  /**
   * Passes each payload to {@code edit} as JSON text. A null result drops the record and the
   * records that refer to it.
   */
  static void rewrite(Path from, Path to, UserDirectories home, UnaryOperator<String> edit)
      throws IOException {
    var entries = new ArrayList<RecordBody>();
    try (VerifiedEvidence source =
        new Verifier(home).open(new DirectoryStore(from, new DurableFiles()))) {
      source.forEachEntry(
          (entry, content) -> Optional.ofNullable(entry.getRecordBody()).ifPresent(entries::add));
    }
    var ids = new HashMap<Digest, Digest>();
    try (Ledger ledger =
        Ledger.open(
            new DirectoryStore(to, new DurableFiles()), Options.defaults().withHome(home))) {
      ledger.write(transaction -> {
        for (RecordBody recorded : entries) {
          KernelRecord record = recorded.record();
          String text = edit.apply(recorded.getAcceptedPayload().toJson().toString());
          if (text == null
              || !record.refs().stream().allMatch(ref -> ids.containsKey(ref.target()))) {
            continue;
          }
          for (Map.Entry<Digest, Digest> id : ids.entrySet()) {
            text =
                text.replace(id.getKey().toJson().toString(), id.getValue().toJson().toString())
                    .replace(id.getKey().hex(), id.getValue().hex());
          }
          Payload payload =
              Payload.decodeLeniently(
                  recorded.getAcceptedPayload().getSchema(), Bytes.copyOf(text.getBytes(UTF_8)));
          if (payload instanceof Capability granted) {
            payload =
                new Capability(
                    granted.actor(),
                    granted.actionClass(),
                    granted.scope(),
                    Capability.Mode.AUTO,
                    null);
          }
          transaction.getRuleOperations().ensureActor(record.author().id(), record.author().role());
          Proposal proposal =
              Proposal.of(record.author().id(), payload)
                  .inThread(record.thread())
                  .withRefs(
                      record.refs().stream()
                          .map(ref -> new Ref(ref.type(), ids.get(ref.target())))
                          .toList());
          ids.put(record.id(), transaction.commit(proposal, recorded.source(), null).acceptedId());
        }
        return true;
      });
    }
  }
}
