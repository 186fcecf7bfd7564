package dev.deedbook.agent;

import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.MessageAuthor;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.toolcall.ToolInvocation;
import org.jspecify.annotations.Nullable;

/** An agent program: its names, tools, hooks and transcript format. Thread-safe. */
public interface Agent {
  /** Its name on the command line, such as "claude". */
  String getName();

  /** Its name in records and policies, such as "claude-code". */
  String getProgram();

  /** Its display name, such as "Claude Code". */
  String getTitle();

  HookAdapter getHookAdapter();

  /** Maps one of its tools to the shared model. Returns null if it has no tool of that name. */
  @Nullable ToolInvocation mapToolCall(String tool, Json input);

  /**
   * Returns the single call in a denied script that must have caused the denial, and that the
   * source does not otherwise record. Returns null if {@code tool} runs no script, or the script's
   * text does not identify the call.
   */
  default @Nullable ToolInvocation mapDeniedScript(String tool, Json input) {
    return null;
  }

  /**
   * The exit status that the record of a shell call implies without stating it, or null.
   *
   * @param output the text that the call returned
   */
  default @Nullable Long inferExitCode(String tool, Json input, Outcome outcome, String output) {
    return null;
  }

  /** Whether a failed call's output shows that its input was rejected before any hook fired. */
  default boolean isRejectedInput(String errorOutput) {
    return false;
  }

  /** Removes the markup that this program adds around the typed text of {@code prompt}. */
  default String extractTypedText(String prompt) {
    return prompt;
  }

  /**
   * Infers the author from the text of {@code prompt}. Returns null for a notice that is not
   * recorded.
   */
  default @Nullable MessageAuthor findPromptAuthor(String prompt, MessageAuthor defaultAuthor) {
    return defaultAuthor;
  }

  /** Whether {@code line} can only be from one of this program's transcripts. */
  boolean isTranscriptLine(JsonSpan line);

  /** A parser for one transcript, or null if this program's transcripts cannot be imported. */
  default @Nullable TranscriptParser createTranscriptParser(TranscriptContext context) {
    return null;
  }
}
