package dev.deedbook.api;

import java.io.IOException;

/**
 * A typed request. Each component has the name and the meaning of the command-line option that sets
 * it, and a record with many components has a generated builder, such as {@code
 * SelectRequestBuilder}.
 */
public interface Operation<R> {
  /**
   * Executes the request.
   *
   * @throws OperationException if the request is invalid or cannot be carried out
   */
  R execute(OperationContext context) throws IOException;
}
