package dev.deedbook.mcp.proxy;

import dev.deedbook.api.InvalidRequestException;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The options of a recording proxy, as a user gives them.
 *
 * @param command the server's program and arguments, unless it has a {@code url}
 * @param header headers for the server, each as NAME=VARIABLE
 * @param port the port for HTTP clients, or 0 for any free one; null for a client on stdio
 * @param agent the client's name in records and policies
 * @param session the session to record in; the default is a new one
 */
public record ProxyOptions(
    List<String> command,
    @Nullable URI url,
    List<String> header,
    @Nullable Long port,
    @Nullable String agent,
    @Nullable String session) {
  public ProxyOptions {
    RequestChecks.require(header.isEmpty() || url != null, "--header needs --url");
    RequestChecks.require(
        command.isEmpty() == (url != null), "give either --url, or the server's command after --");
    RequestChecks.requireInRange("port", port, 0, 65_535, 0);
  }

  Upstream resolveUpstream(OperationContext context) {
    if (url == null) {
      return new Upstream.Command(
          command, context.settings().workingDirectory(), context.getChildEnvironment());
    }
    var headers = new HashMap<String, String>();
    for (String assignment : header) {
      String[] parts = assignment.split("=", 2);
      String value =
          parts.length == 2 && parts[0].matches("[\\w-]+") ? context.getVariable(parts[1]) : null;
      if (value == null || !value.strip().matches("[ -~]+")) {
        throw new InvalidRequestException(
            "--header needs a name and a variable that is set, as in Authorization=MCP_TOKEN");
      }
      headers.put(parts[0], value.strip());
    }
    return new Upstream.Endpoint(url, headers);
  }
}
