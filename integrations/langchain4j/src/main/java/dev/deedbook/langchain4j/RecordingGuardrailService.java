package dev.deedbook.langchain4j;

import dev.deedbook.langchain4j.ToolCallRecorder.ResultRecorder;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.guardrail.GuardrailRequestParams;
import dev.langchain4j.guardrail.ToolInputGuardrailRequest;
import dev.langchain4j.guardrail.ToolInputGuardrailResult;
import dev.langchain4j.guardrail.ToolOutputGuardrailRequest;
import dev.langchain4j.guardrail.ToolOutputGuardrailResult;
import dev.langchain4j.guardrail.config.ToolInputGuardrailsConfig;
import dev.langchain4j.service.guardrail.GuardedToolExecution;
import dev.langchain4j.service.guardrail.GuardedToolInput;
import dev.langchain4j.service.guardrail.ToolGuardrailService;
import dev.langchain4j.service.tool.AiServiceTool;
import dev.langchain4j.service.tool.ToolExecutionResult;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Records a call between its input guardrails and its output guardrails. No callback or listener
 * sees both the arguments that a tool receives and the result that it returns.
 */
record RecordingGuardrailService(ToolGuardrailService delegate, ToolCallRecorder recorder)
    implements ToolGuardrailService {
  @Override
  public GuardedToolExecution executeToolAndOutputGuardrails(
      ToolKey key,
      ToolExecutionRequest request,
      ToolExecutionRequest guardedRequest,
      GuardrailRequestParams params,
      Function<ToolExecutionRequest, ToolExecutionResult> tool) {
    return delegate.executeToolAndOutputGuardrails(
        key,
        request,
        guardedRequest,
        params,
        executedRequest -> {
          ResultRecorder resultRecorder =
              recorder.beginCall(params.invocationContext(), request, executedRequest);
          ToolExecutionResult result = tool.apply(executedRequest);
          resultRecorder.recordResult(result);
          return result;
        });
  }

  @Override
  public CompletableFuture<GuardedToolExecution> executeToolAndOutputGuardrailsAsync(
      ToolKey key,
      ToolExecutionRequest request,
      ToolExecutionRequest guardedRequest,
      GuardrailRequestParams params,
      Function<ToolExecutionRequest, CompletableFuture<ToolExecutionResult>> tool) {
    return delegate.executeToolAndOutputGuardrailsAsync(
        key,
        request,
        guardedRequest,
        params,
        executedRequest -> {
          ResultRecorder resultRecorder =
              recorder.beginCall(params.invocationContext(), request, executedRequest);
          return recordOnCompletion(tool.apply(executedRequest), resultRecorder);
        });
  }

  private static CompletableFuture<ToolExecutionResult> recordOnCompletion(
      CompletableFuture<ToolExecutionResult> execution, ResultRecorder resultRecorder) {
    CompletableFuture<ToolExecutionResult> recorded =
        execution.thenApply(result -> {
          resultRecorder.recordResult(result);
          return result;
        });
    // Cancelling a dependent future does not cancel its source.
    var _ =
        recorded.whenComplete((_, _) -> {
          if (recorded.isCancelled()) {
            execution.cancel(true);
          }
        });
    return recorded;
  }

  @Override
  public ToolKey bind(AiServiceTool tool) {
    return delegate.bind(tool);
  }

  @Override
  public ToolInputGuardrailsConfig toolInputGuardrailsConfig() {
    return delegate.toolInputGuardrailsConfig();
  }

  @Override
  public GuardedToolInput guardInput(
      ToolKey key, ToolExecutionRequest request, GuardrailRequestParams params) {
    return delegate.guardInput(key, request, params);
  }

  @Override
  public CompletableFuture<GuardedToolInput> guardInputAsync(
      ToolKey key, ToolExecutionRequest request, GuardrailRequestParams params) {
    return delegate.guardInputAsync(key, request, params);
  }

  @Override
  public ToolInputGuardrailResult executeInputGuardrails(
      ToolKey key, ToolInputGuardrailRequest request) {
    return delegate.executeInputGuardrails(key, request);
  }

  @Override
  public CompletableFuture<ToolInputGuardrailResult> executeInputGuardrailsAsync(
      ToolKey key, ToolInputGuardrailRequest request) {
    return delegate.executeInputGuardrailsAsync(key, request);
  }

  @Override
  public ToolOutputGuardrailResult executeOutputGuardrails(
      ToolKey key, ToolOutputGuardrailRequest request) {
    return delegate.executeOutputGuardrails(key, request);
  }

  @Override
  public CompletableFuture<ToolOutputGuardrailResult> executeOutputGuardrailsAsync(
      ToolKey key, ToolOutputGuardrailRequest request) {
    return delegate.executeOutputGuardrailsAsync(key, request);
  }

  @Override
  public boolean hasInputGuardrails(ToolKey key) {
    return delegate.hasInputGuardrails(key);
  }

  @Override
  public boolean hasOutputGuardrails(ToolKey key) {
    return delegate.hasOutputGuardrails(key);
  }
}
