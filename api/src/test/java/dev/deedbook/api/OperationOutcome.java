package dev.deedbook.api;

import dev.deedbook.api.decisions.DeliverResult;
import dev.deedbook.api.evidence.ReportResult;
import dev.deedbook.api.evidence.VerifyResult;
import dev.deedbook.api.export.spi.ExportResult;
import dev.deedbook.api.hooks.HookResult;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The result or the failure of one operation.
 *
 * @param result null if the operation threw {@code failure}
 * @param messages the notes and warnings that the listener received
 */
public record OperationOutcome<R>(R result, OperationException failure, List<String> messages) {
  static <R> OperationOutcome<R> capture(Settings settings, Operation<R> operation)
      throws IOException {
    var messages = new CopyOnWriteArrayList<String>();
    var listener =
        new OperationListener() {
          @Override
          public void onNote(String message) {
            messages.add(message);
          }

          @Override
          public void onWarning(String message) {
            messages.add(message);
          }
        };
    try (Deedbook deedbook = Deedbook.open(settings, listener)) {
      return new OperationOutcome<>(deedbook.execute(operation), null, messages);
    } catch (OperationException e) {
      return new OperationOutcome<>(null, e, messages);
    }
  }

  public int getExitCode() {
    if (failure != null) {
      return failure.getExitCode();
    }
    return result instanceof OperationResult typed ? typed.getExitCode() : ExitCodes.OK;
  }

  public OperationOutcome<R> assertExitCode(int expected) {
    if (getExitCode() != expected) {
      throw new AssertionError(
          "expected exit code %d, got %d\n%s\n%s"
              .formatted(expected, getExitCode(), getDiagnostics(), getResultText()),
          failure);
    }
    return this;
  }

  /** Returns the notes, the warnings and the failure's message, one on each line. */
  public String getDiagnostics() {
    var lines = new ArrayList<>(messages);
    if (failure != null) {
      lines.add(failure.getMessage());
    }
    if (result instanceof HookResult hook) {
      lines.addAll(hook.warnings());
      Optional.ofNullable(hook.denialReason()).ifPresent(lines::add);
    }
    return String.join("\n", lines);
  }

  /** Returns the result's summary, if it has one, and then each scalar in its JSON, unescaped. */
  public String getResultText() {
    var lines = new ArrayList<String>();
    switch (result) {
      case HookResult hook -> {
        return Objects.toString(hook.response(), "");
      }
      case VerifyResult.Completed completed -> {
        lines.add(completed.getSummary());
        lines.addAll(completed.listPassedChecks());
      }
      case VerifyResult verification -> lines.add(verification.getSummary());
      case ReportResult report -> lines.add(report.verifyResult().getSummary());
      case ExportResult export -> lines.addAll(export.summary());
      case DeliverResult delivery -> lines.addAll(delivery.assessmentLines());
      case null, default -> {}
    }
    if (result instanceof OperationResult typed) {
      collectScalars("", typed.toJson(), lines);
    }
    return String.join("\n", lines);
  }

  /** Adds a string as it is, and any other scalar as {@code name=value}. */
  private static void collectScalars(String name, Json json, List<String> lines) {
    if (json instanceof JsonObject object) {
      for (int i = 0; i < object.size(); i++) {
        collectScalars(object.getName(i), object.getValue(i), lines);
      }
    } else if (json.toString().startsWith("[")) {
      json.asList().forEach(element -> collectScalars(name, element, lines));
    } else {
      lines.add(json.toString().startsWith("\"") ? json.asText() : name + "=" + json);
    }
  }
}
