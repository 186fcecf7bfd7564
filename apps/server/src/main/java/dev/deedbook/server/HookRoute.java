package dev.deedbook.server;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.agent.Agent;
import dev.deedbook.agents.Agents;
import dev.deedbook.capture.Capture;
import dev.deedbook.hook.HookEvent;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.server.Route.AuthorizedRequest;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Receives the events of agents' HTTP hooks. An agent runs its call after most errors, so under a
 * policy a call that cannot be recorded is denied. Any other event gets the error, so that its loss
 * is visible.
 */
record HookRoute(ServerSettings settings) {
  private static final Pattern PATH = Pattern.compile("(?:/ledgers/[^/]+)?/v1/hooks/([^/]+)");

  Route createRoute() {
    return Route.post("/v1/hooks/{agent}", this::handleHook);
  }

  private void handleHook(AuthorizedRequest httpRequest) throws IOException {
    Agent agent = Agents.findByName(httpRequest.pathParameter());
    if (agent == null) {
      throw new HttpStatusException(
          404,
          "the agent must be one of "
              + Agents.listNames()
              + ", not "
              + JsonException.quoteExcerpt(httpRequest.pathParameter()));
    }
    HookEvent event = null;
    String denial;
    try {
      event =
          HookEvent.fromRemoteHost(agent, httpRequest.getBody().readBytes(RequestBody.BYTES_MAX));
      agent = event.getAgent();
      denial =
          event.isRecordable()
              ? event.recordEvent(
                  Capture.create(
                      httpRequest.ledger(), "hook", settings.policy(), settings.approvalTimeout()),
                  httpRequest.exchange().response::probeDisconnected)
              : null;
    } catch (IOException | RuntimeException e) {
      if (settings.policy() == null
          || !(event != null
              ? event.precedesCall()
              : HookEvent.mayPrecedeCall(httpRequest.getBody().readPrefix()))) {
        throw e;
      }
      settings
          .logger()
          .accept("a call was denied, because it could not be recorded: " + e.getMessage());
      denial = describeRecordingFailure(HttpStatusException.of(e));
    }
    httpRequest
        .exchange()
        .setResponse(
            denial != null
                ? createDenial(agent, event == null ? "" : event.getName(), denial)
                : createConsent(event));
  }

  /**
   * The denial for a hook whose request failed before or outside its handler, as with a revoked
   * token. Null if the error response can be sent unchanged.
   */
  @Nullable Json findDenialForFailure(HttpStatusException failure, ServerExchange http) {
    if (settings.policy() == null || !http.getMethod().equals("POST")) {
      return null;
    }
    Matcher path = PATH.matcher(http.getRawPath());
    Agent agent = path.matches() ? Agents.findByName(path.group(1)) : null;
    return agent != null && HookEvent.mayPrecedeCall(http.body.readPrefix())
        ? createDenial(agent, "", describeRecordingFailure(failure))
        : null;
  }

  private static String describeRecordingFailure(HttpStatusException failure) {
    return "The call could not be recorded: " + failure.getMessage();
  }

  private static Json createDenial(Agent agent, String eventName, String reason) {
    return agent
        .getHookAdapter()
        .createDenyResponse(eventName, "Deedbook denied this call. " + reason);
  }

  private Json createConsent(@Nullable HookEvent event) {
    JsonObject consent =
        event != null && event.precedesCall() && settings.policy() != null
            ? event.getAgent().getHookAdapter().createAllowResponse()
            : null;
    return requireNonNullElse(consent, JsonObject.EMPTY);
  }
}
