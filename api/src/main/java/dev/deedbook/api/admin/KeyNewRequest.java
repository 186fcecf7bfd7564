package dev.deedbook.api.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.json.Hex;
import dev.deedbook.store.DirectoryStore;
import dev.deedbook.store.OutputFile;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Generates a secret key in a file that only the user can read.
 *
 * @param out the file, which must not exist
 */
public record KeyNewRequest(Path out) implements Operation<KeyNewResult> {
  public KeyNewRequest {
    RequestChecks.requirePresent(out, "out");
  }

  @Override
  public KeyNewResult execute(OperationContext context) throws IOException {
    Path file = DirectoryStore.resolveRealPath(context.resolvePath(out));
    SigningKey key = SigningKey.generate();
    OutputFile.createPrivate(file, (Hex.encode(key.revealSeed()) + "\n").getBytes(UTF_8));
    return new KeyNewResult(file, key.getPublicKey());
  }
}
