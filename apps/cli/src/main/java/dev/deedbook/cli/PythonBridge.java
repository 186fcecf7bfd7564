package dev.deedbook.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.api.ExitCodes;
import dev.deedbook.api.LedgerCache;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationException;
import dev.deedbook.api.OperationListener;
import dev.deedbook.api.OperationResult;
import dev.deedbook.api.RequestDecoder;
import dev.deedbook.api.Settings;
import dev.deedbook.api.SettingsBuilder;
import dev.deedbook.api.capture.HeapTrimmer;
import dev.deedbook.api.dispatch.OperationRegistry;
import dev.deedbook.api.evidence.NativeSignatureEngine;
import dev.deedbook.api.evidence.ValidateResult;
import dev.deedbook.cli.evidence.ValidateCommand;
import dev.deedbook.cli.shell.Console;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonReader;
import dev.deedbook.json.JsonWriter;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Executes operations for the Python package, so that one JVM serves all its calls. Each line of
 * input is a request, and gets one line in response, in any order. The process ends when its input
 * does, so it cannot outlive its parent.
 *
 * <p>A request has {@code id}, {@code operation}, {@code request}, {@code settings} and {@code
 * environment}. A response has {@code id}, {@code exit_code}, {@code result}, {@code items}, {@code
 * error}, {@code notes} and {@code warnings}.
 */
final class PythonBridge implements OperationListener {
  private final List<String> notes = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  private PythonBridge() {}

  public static void main(String[] args) throws IOException {
    ExecutorService threads = Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());
    var out = new FileOutputStream(FileDescriptor.out);
    NativeSignatureEngine.install();
    HeapTrimmer.enable();
    try (var ledgers = new LedgerCache();
        var in = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        Json message = new JsonReader(line.getBytes(UTF_8)).withTolerantDialect().readDocument();
        threads.execute(
            () -> writeResponse(out, new PythonBridge().handleRequest(message, ledgers)));
      }
    }
    System.exit(ExitCodes.OK);
  }

  @Override
  public void onNote(String message) {
    notes.add(Console.escapeLine(message));
  }

  @Override
  public void onWarning(String message) {
    warnings.add(Console.escapeLine(message));
  }

  private Json handleRequest(Json message, LedgerCache ledgers) {
    JsonObject.Builder response = Json.newObject().put("id", message.get("id"));
    var items = new ArrayList<Json>();
    try {
      var context = new OperationContext(decodeSettings(message), this, ledgers);
      OperationResult result =
          OperationRegistry.execute(
              message.get("operation").asText(),
              message.get("request").asObject(),
              context,
              item -> items.add(item.toJson()));
      String failure = result.getFailureMessage();
      response
          .put("result", result.toJson())
          .put("exit_code", result.getExitCode())
          .put("error", failure == null ? null : Console.escapeText(failure));
      if (result instanceof ValidateResult validation) {
        response.put("text", ValidateCommand.formatReport(validation.report()));
      }
    } catch (IOException | RuntimeException | Error e) {
      // The caller waits for a response, whatever happens.
      OperationException failure = OperationException.translateException(e);
      response
          .put("exit_code", failure.getExitCode())
          .put("error", Console.escapeLine(failure.getMessage()));
    }
    return response
        .put("items", Json.arrayOf(items, item -> item))
        .put("notes", Json.arrayOf(notes, Json::of))
        .put("warnings", Json.arrayOf(warnings, Json::of))
        .build();
  }

  private static Settings decodeSettings(Json message) {
    JsonObject variables = message.get("environment").asObject();
    var environment = new HashMap<String, String>();
    for (int i = 0; i < variables.size(); i++) {
      environment.put(variables.getName(i), variables.getValue(i).asText());
    }
    return SettingsBuilder.builder(
            RequestDecoder.decode(Settings.class, message.get("settings").asObject()))
        .environment(environment)
        .build();
  }

  private static synchronized void writeResponse(OutputStream out, Json response) {
    try {
      out.write(new JsonWriter().writeValue(response).writeAscii('\n').toBytes());
    } catch (IOException _) {
      // The parent has closed the pipe.
      System.exit(ExitCodes.FAILED);
    }
  }
}
