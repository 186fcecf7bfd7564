package dev.deedbook.api;

import dev.deedbook.ledger.Ledger;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Executes operations on one ledger, which stays open until this is closed. Thread-safe. */
public final class Deedbook implements Closeable {
  private final LedgerCache ledgers = new LedgerCache();
  private final OperationContext context;

  private Deedbook(Settings settings, OperationListener listener, @Nullable Ledger openLedger) {
    context = new OperationContext(settings, listener, ledgers, openLedger);
  }

  /** Uses the ledger in {@code directory}. The first write creates it. */
  public static Deedbook open(Path directory) {
    return open(
        Settings.builder().log(directory.toAbsolutePath().toString()).build(),
        OperationListener.NONE);
  }

  /** Uses the ledger of a service, with the token in {@code DEEDBOOK_TOKEN}, or of a database. */
  public static Deedbook open(URI address) {
    return open(Settings.builder().log(address.toString()).build(), OperationListener.NONE);
  }

  public static Deedbook open(Settings settings, OperationListener listener) {
    return new Deedbook(settings, listener, null);
  }

  /**
   * Uses {@code ledger}, with its options and the token that it writes as. The caller still owns
   * it: {@link #close} leaves it open.
   */
  public static Deedbook wrap(Ledger ledger) {
    return new Deedbook(
        Settings.builder().log(ledger.getLocation()).build(), OperationListener.NONE, ledger);
  }

  /**
   * Executes {@code operation}.
   *
   * @throws OperationException for every failure
   */
  public <R> R execute(Operation<R> operation) {
    try {
      return operation.execute(context);
    } catch (IOException | RuntimeException e) {
      throw OperationException.translateException(e);
    }
  }

  /** Like {@link #execute(Operation)}, and passes each item to {@code itemConsumer}. */
  public <T extends OperationResult, R> R execute(
      StreamingOperation<T, R> operation, Consumer<? super T> itemConsumer) {
    return execute(
        (Operation<R>) operationContext -> operation.execute(operationContext, itemConsumer));
  }

  @Override
  public void close() throws IOException {
    ledgers.close();
  }
}
