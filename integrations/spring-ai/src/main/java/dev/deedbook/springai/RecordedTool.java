package dev.deedbook.springai;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.inprocess.InProcessCapture;
import dev.deedbook.inprocess.InProcessCapture.CallHandle;
import java.io.IOException;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.model.ToolContext;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.definition.ToolDefinition;
import org.springframework.ai.tool.metadata.ToolMetadata;

/** Wraps a tool so that it runs only after its call is durably recorded. */
record RecordedTool(ToolCallback tool, InProcessCapture capture, String session)
    implements ToolCallback {
  private static final System.Logger LOG = System.getLogger(RecordedTool.class.getName());

  /**
   * Marks a tool as recorded. Decorators forward the definition, so the marker is visible through
   * them.
   */
  private record RecordedToolDefinition(String name, String description, String inputSchema)
      implements ToolDefinition {}

  static ToolCallback wrapIfNeeded(ToolCallback tool, InProcessCapture capture, String session) {
    return tool.getToolDefinition() instanceof RecordedToolDefinition
        ? tool
        : new RecordedTool(tool, capture, session);
  }

  static Prompt replaceTools(Prompt prompt, UnaryOperator<ToolCallback> replacement) {
    if (!(prompt.getOptions() instanceof ToolCallingChatOptions options)
        || options.getToolCallbacks() == null) {
      return prompt;
    }
    var tools = options.getToolCallbacks().stream().map(replacement).toList();
    return new Prompt(prompt.getInstructions(), options.mutate().toolCallbacks(tools).build());
  }

  @Override
  public ToolDefinition getToolDefinition() {
    ToolDefinition definition = tool.getToolDefinition();
    return new RecordedToolDefinition(
        definition.name(), definition.description(), definition.inputSchema());
  }

  @Override
  public ToolMetadata getToolMetadata() {
    return tool.getToolMetadata();
  }

  @Override
  public String call(String arguments) {
    return runAndRecord(arguments, () -> tool.call(arguments));
  }

  @Override
  public String call(String arguments, @Nullable ToolContext context) {
    return runAndRecord(arguments, () -> tool.call(arguments, context));
  }

  private String runAndRecord(String arguments, Supplier<String> invocation) {
    CallHandle call = capture.beginCall(session, tool.getToolDefinition().name(), arguments);
    String result;
    try {
      result = invocation.get();
    } catch (Throwable e) {
      recordOutcome(
          call,
          true,
          requireNonNullElse(e.getMessage(), requireNonNullElse(e.getCause(), e).toString()));
      throw e;
    }
    recordOutcome(call, false, result);
    return result;
  }

  /**
   * Records the outcome, and only logs a failure: throwing would hide the tool's result and could
   * cause a second run.
   */
  private void recordOutcome(CallHandle call, boolean hasFailed, @Nullable String output) {
    try {
      call.recordOutcome(hasFailed, output);
    } catch (IOException | RuntimeException e) {
      String name = tool.getToolDefinition().name();
      LOG.log(System.Logger.Level.ERROR, "Deedbook could not record the outcome of " + name, e);
    }
  }
}
