package dev.deedbook.api;

import java.io.IOException;
import java.util.function.Consumer;

/** An operation that delivers items as it produces them, so that they need not fit in memory. */
public interface StreamingOperation<T extends OperationResult, R> extends Operation<R> {
  R execute(OperationContext context, Consumer<? super T> itemConsumer) throws IOException;

  /** Executes the request, and discards its items. */
  @Override
  default R execute(OperationContext context) throws IOException {
    return execute(context, _ -> {});
  }
}
