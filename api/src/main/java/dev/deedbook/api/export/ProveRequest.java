package dev.deedbook.api.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.api.GenerateBuilder;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationListener;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.audit.ProofWriter;
import dev.deedbook.entry.Entry;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.store.OutputFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Creates a C2SP tlog-proof that one entry is in the ledger.
 *
 * @param id a record's id, a prefix of it, a name, or an entry number such as "@12"
 * @param out the file to write; null to only return the proof
 * @param force whether to replace a file that is not a proof
 */
@GenerateBuilder
public record ProveRequest(String id, @Nullable Path out, boolean force, boolean withContent)
    implements Operation<ProveResult> {
  private static final OutputFile.Format FORMAT =
      new OutputFile.Format("a proof", Pattern.quote(ProofWriter.FIRST_LINE));

  public ProveRequest {
    RequestChecks.requirePresent(id, "id");
  }

  @Override
  public ProveResult execute(OperationContext context) throws IOException {
    String proof = context.getLedger().read(snapshot -> createProof(snapshot, context.listener()));
    if (out != null) {
      context
          .resolveOutputFile(out, FORMAT, force)
          .write(stream -> stream.write(proof.getBytes(UTF_8)));
    }
    return new ProveResult(proof, out);
  }

  private String createProof(Snapshot snapshot, OperationListener listener) throws IOException {
    Long statedNumber = Snapshot.parseEntryReference(id);
    long entryNumber =
        statedNumber != null ? statedNumber : snapshot.getEntryNumber(snapshot.resolve(id));
    RecordRow row = snapshot.findRowAt(entryNumber);
    if (row != null && row.isAccepted() && !row.isSound()) {
      listener.onWarning(
          "This record is now "
              + (row.isRetracted() ? "retracted" : "tainted")
              + ", which its proof does not show.");
    }
    Entry entry = snapshot.readEntry(entryNumber);
    if (withContent && snapshot.readContent(entry) == null) {
      listener.onWarning(
          "The proof holds no content: "
              + (snapshot.isErased(entry) ? "it was erased." : "this entry has none."));
    }
    return ProofWriter.createProof(snapshot, entryNumber, withContent);
  }
}
