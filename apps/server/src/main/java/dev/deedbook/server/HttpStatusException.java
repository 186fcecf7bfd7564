package dev.deedbook.server;

import static java.util.Objects.requireNonNull;

import dev.deedbook.api.InvalidRequestException;
import dev.deedbook.api.MissingInputException;
import dev.deedbook.api.OperationException;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.VerificationFailedException;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.query.QueryException;
import java.io.IOException;
import java.io.UncheckedIOException;

/** A failure with the HTTP status of its response. */
final class HttpStatusException extends RuntimeException {
  private static final long serialVersionUID = 1;

  final int status;

  HttpStatusException(int status, String message) {
    super(message, null, false, false);
    this.status = status;
  }

  static HttpStatusException createUnauthorized() {
    return new HttpStatusException(
        401, "a valid token is required, sent as `Authorization: Bearer TOKEN`");
  }

  static HttpStatusException createBusy() {
    return new HttpStatusException(503, "the service is busy; try again");
  }

  /** Maps any failure to an HTTP status, and to a message that a client may see. */
  static HttpStatusException of(Throwable thrown) {
    String message = String.valueOf(thrown.getMessage());
    return switch (thrown) {
      case HttpStatusException failure -> failure;
      case UncheckedIOException e -> of(requireNonNull(e.getCause()));
      case InvalidRequestException _ -> new HttpStatusException(400, message);
      case OperationException e when e.getCause() != null -> of(requireNonNull(e.getCause()));
      case OperationFailedException _ -> new HttpStatusException(422, message);
      case MissingInputException _, VerificationFailedException _ ->
          new HttpStatusException(503, message);
      case JsonException _ -> new HttpStatusException(400, message);
      case QueryException _ -> new HttpStatusException(422, message);
      case LedgerException e ->
          switch (e.getProblem()) {
            case REFUSED -> new HttpStatusException(422, message);
            case HEAD_MOVED -> new HttpStatusException(409, message);
            case REVOKED -> createUnauthorized();
            case INVALID, MISSING -> new HttpStatusException(503, message);
          };
      case IOException _ ->
          new HttpStatusException(503, "the ledger's storage failed; see the service's log");
      default -> new HttpStatusException(500, "this is a bug in Deedbook; see the service's log");
    };
  }
}
