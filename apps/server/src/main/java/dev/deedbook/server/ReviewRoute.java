package dev.deedbook.server;

import dev.deedbook.analysis.SessionReader;
import dev.deedbook.api.review.ReviewRequest;
import dev.deedbook.json.JsonException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The route that gives the result of {@code deedbook review} for one session. */
final class ReviewRoute {
  private ReviewRoute() {}

  static Route create() {
    return Route.get("/v1/reviews/{session}", Route.Permission.READ, ReviewRoute::reviewSession);
  }

  private static void reviewSession(Route.AuthorizedRequest request) throws IOException {
    String reference = request.pathParameter();
    String session =
        request
            .ledger()
            .<@Nullable String>read(snapshot ->
                reference.equals("last")
                    ? snapshot.findLatestSession()
                    : SessionReader.findSession(snapshot, reference));
    if (session == null) {
      throw new HttpStatusException(
          404, "no session matches " + JsonException.quoteExcerpt(reference));
    }
    request.exchange().setResponse(request.execute(ReviewRequest.forSession(session)).toJson());
  }
}
