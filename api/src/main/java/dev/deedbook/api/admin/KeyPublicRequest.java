package dev.deedbook.api.admin;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.TextInput;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.ledger.home.KeyFiles;
import dev.deedbook.tlog.NoteKey;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Gets the public key that seals the ledger.
 *
 * @param secret a secret key whose public key to get instead; no ledger is then used
 * @param format the default is {@link PublicKeyFormat#HEX}
 */
public record KeyPublicRequest(@Nullable TextInput secret, @Nullable PublicKeyFormat format)
    implements Operation<KeyPublicResult> {
  public KeyPublicRequest {
    RequestChecks.require(
        secret == null || format != PublicKeyFormat.C2SP,
        "a C2SP key names its ledger, so it cannot be derived from --secret");
  }

  @Override
  public KeyPublicResult execute(OperationContext context) throws IOException {
    if (secret != null) {
      return encodeKey(context.readSecretKey(secret).getPublicKey(), null);
    }
    return context
        .getLedger()
        .read(snapshot -> encodeKey(snapshot.getSigner(), snapshot.getHeader().origin()));
  }

  private KeyPublicResult encodeKey(PublicKey key, @Nullable String origin) {
    PublicKeyFormat encoding = requireNonNullElse(format, PublicKeyFormat.HEX);
    String text =
        switch (encoding) {
          case HEX -> key.hex();
          case PEM -> KeyFiles.toPem(key);
          case C2SP -> new NoteKey(requireNonNull(origin), NoteKey.LOG, key).toString();
        };
    return new KeyPublicResult(key, encoding, text);
  }
}
