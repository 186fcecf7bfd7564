package dev.deedbook.mcp;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.review.ReviewRequest;
import java.util.List;

/** The tool that gives the result of {@code deedbook review} for one session. */
final class ReviewTool {
  private ReviewTool() {}

  static McpTool create(OperationContext context) {
    return new McpTool(
        "session_review",
        "Check the claims in a captured session's replies (tests, build, lint, commit, push) against its recorded calls, and list the state of each check and the risky actions.",
        McpTool.Access.READS,
        List.of(
            new McpTool.Parameter(
                "session",
                "string",
                false,
                "A session id, or a prefix of one. The default is the newest session.")),
        arguments ->
            ReviewRequest.forSession(
                    requireNonNullElse(arguments.get("session").asTextOrNull(), "last"))
                .execute(context)
                .toJson());
  }
}
