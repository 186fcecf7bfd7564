package dev.deedbook.server;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.entry.AccessToken;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Snapshot;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One operation of the service.
 *
 * @param path relative to the ledger's base path. A final "/{…}" matches the remainder.
 */
record Route(
    String method, String path, Permission permission, Set<String> parameters, Handler handler) {
  /** The permission that a token needs. */
  enum Permission {
    ANY_TOKEN,
    READ,
    WRITE
  }

  /** Handles an authorized request. */
  interface Handler {
    void handle(AuthorizedRequest caller) throws IOException;
  }

  /**
   * A request with its token.
   *
   * @param ledger writes as that token
   * @param pathParameter the decoded value of the path parameter
   */
  record AuthorizedRequest(
      ServerExchange exchange,
      AccessToken token,
      Ledger ledger,
      WriteReservations reservations,
      String pathParameter) {
    RequestBody getBody() {
      return exchange.body;
    }

    /** Executes {@code operation} on the ledger, as the token. */
    <R> R execute(Operation<R> operation) throws IOException {
      return operation.execute(OperationContext.wrap(ledger));
    }

    /**
     * Buffers the response under the ledger's lock, so that one large response at a time is on the
     * heap.
     */
    void respondFromSnapshot(Ledger.Callback<Snapshot, Json> work) throws IOException {
      ledger.read(snapshot -> {
        exchange.setResponse(work.run(snapshot));
        return true;
      });
    }
  }

  static Route get(String path, Permission permission, Handler handler, String... parameters) {
    return new Route("GET", path, permission, Set.of(parameters), handler);
  }

  static Route post(String path, Handler handler) {
    return new Route("POST", path, Permission.WRITE, Set.of(), handler);
  }

  /**
   * The path parameter in {@code rawPath}: empty if the route has none, and null if the path does
   * not match.
   */
  @Nullable String matchPath(String rawPath) {
    int parameterIndex = path.indexOf('{');
    if (parameterIndex < 0) {
      return path.equals(rawPath) ? "" : null;
    }
    return rawPath.length() > parameterIndex && rawPath.regionMatches(0, path, 0, parameterIndex)
        ? ServerExchange.decodeUrlComponent(rawPath.substring(parameterIndex).replace("+", "%2B"))
        : null;
  }
}
