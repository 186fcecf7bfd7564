package dev.deedbook.api;

import static java.util.Objects.requireNonNull;

import dev.deedbook.activity.MalformedRunException;
import dev.deedbook.entry.TimeFormatException;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.ledger.error.IntegrityException;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.query.QueryException;
import dev.deedbook.run.InvalidPlanException;
import dev.deedbook.spans.InvalidOtlpException;
import dev.deedbook.store.ConnectionStrings;
import dev.deedbook.trace.InvalidTraceRecordException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import org.jspecify.annotations.Nullable;

/** An operation failed. The subclass says how, and the message names the cause for a user. */
public abstract sealed class OperationException extends RuntimeException
    permits InvalidRequestException,
        MissingInputException,
        OperationFailedException,
        VerificationFailedException,
        InternalErrorException {
  private static final long serialVersionUID = 1;

  private final int exitCode;

  OperationException(int exitCode, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.exitCode = exitCode;
  }

  public int getExitCode() {
    return exitCode;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  /** Classifies any exception of a lower layer, and keeps it as the cause. */
  public static OperationException translateException(Throwable thrown) {
    String message = String.valueOf(thrown.getMessage());
    return switch (thrown) {
      case OperationException e -> e;
      case UncheckedIOException e -> translateException(requireNonNull(e.getCause()));
      case LedgerException e ->
          switch (e.getProblem()) {
            case MISSING -> new MissingInputException(message, e);
            case INVALID -> new VerificationFailedException(VerificationStatus.INVALID, message, e);
            case REFUSED, REVOKED, HEAD_MOVED -> new OperationFailedException(message, e);
          };
      case IOException e -> new OperationFailedException(describeCause(e), e);
      case JsonException _,
          IntegrityException _,
          TimeFormatException _,
          QueryException _,
          InvalidPlanException _,
          InvalidOtlpException _,
          InvalidTraceRecordException _,
          MalformedRunException _ ->
          new OperationFailedException(message, thrown);
      case InvalidPathException e when ConnectionStrings.matches(e.getInput()) ->
          // The cause quotes the password.
          new InvalidRequestException(ConnectionStrings.ERROR_MESSAGE);
      case InvalidPathException e ->
          new InvalidRequestException(
              JsonException.quoteExcerpt(e.getInput()) + " is not a path", e);
      case OutOfMemoryError e ->
          new OperationFailedException(
              "out of memory. Raise the heap limit, as in DEEDBOOK_JAVA_OPTS=-Xmx4g", e);
      default -> new InternalErrorException(thrown);
    };
  }

  /** The JDK's messages for these exceptions name only the file. */
  public static String describeCause(IOException e) {
    return e.getMessage()
        + switch (e) {
          case NoSuchFileException _ -> ": no such file or directory";
          case AccessDeniedException _ -> ": permission denied";
          case NotDirectoryException _ -> ": not a directory";
          case FileAlreadyExistsException _ -> ": file exists";
          default -> "";
        };
  }
}
