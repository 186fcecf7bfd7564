package dev.deedbook.api;

import java.io.InputStream;
import java.util.function.LongConsumer;

/**
 * Receives what an operation reports besides its result. It may be called under a ledger's lock.
 */
public interface OperationListener {
  /** Ignores everything. */
  OperationListener NONE = new OperationListener() {};

  /** Information, such as that a ledger was created. */
  default void onNote(String message) {}

  /** Something that the user must see, such as an unknown signer. */
  default void onWarning(String message) {}

  /** Returns a consumer for the running count of {@code unit}, such as "entries". */
  default LongConsumer trackProgress(String unit) {
    return _ -> {};
  }

  /** What a request reads for the path "-". */
  default InputStream getStandardInput() {
    return InputStream.nullInputStream();
  }
}
