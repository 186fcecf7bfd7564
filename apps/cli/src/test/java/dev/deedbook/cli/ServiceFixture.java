package dev.deedbook.cli;

import dev.deedbook.cli.capture.ServeCommand;
import dev.deedbook.cli.shell.Console;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.payload.Request;
import dev.deedbook.server.RunningService;
import dev.deedbook.testing.ProcessResult;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A service in this process, on the ledger "fleet", and clients with their own home directory. */
abstract class ServiceFixture extends AuditFixture {
  RunningService service;
  String url;

  String token(String actor, String... permissions) throws IOException {
    return runCliForJson(
            Stream.concat(
                    Stream.of("token", "add", "--log", "fleet", "--actor", actor),
                    Stream.of(permissions))
                .toArray())
        .get("token")
        .asText();
  }

  /** Starts the service, on its last port if it ran before. */
  void serve(String... options) throws IOException {
    var arguments =
        new ArrayList<>(
            List.of("--log", "fleet", "--port", url == null ? "0" : url.replaceAll(".*:", "")));
    arguments.addAll(List.of(options));
    var console =
        new Console(
            OutputStream.nullOutputStream(),
            System.err,
            getWorkingDirectory(),
            createEnvironment("home"));
    service =
        closeAfterTest(
            ServeCommand.start(Invocation.parse(new ServeCommand(), arguments, console)));
    url = service.getUrl();
  }

  Map<String, String> clientEnvironment(String token) {
    Map<String, String> environment = createEnvironment("client");
    environment.put("DEEDBOOK_LOG", url);
    environment.put("DEEDBOOK_TOKEN", token);
    return environment;
  }

  ProcessResult client(String token, Object... arguments) throws IOException {
    return runCliWithEnvironment(clientEnvironment(token), "", arguments);
  }

  static String request(String objective) {
    return "{\"schema\":\"bellbook.request.v1\",\"data\":" + Request.of(objective).toJson() + "}";
  }

  static String hook(String event, String id, String command) {
    return "{\"hook_event_name\":\""
        + event
        + "\",\"session_id\":\"s\",\"tool_use_id\":\""
        + id
        + "\",\"tool_name\":\"Bash\",\"tool_input\":{\"command\":\""
        + command
        + "\"}}";
  }
}
