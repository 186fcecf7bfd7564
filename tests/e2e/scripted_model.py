"""A model that follows a script, in the Anthropic, OpenAI and Gemini streaming formats.

`python scripted_model.py SCRIPTS REPORT PROGRAM...` serves the scripts while PROGRAM runs, then
writes the tool results it was sent, and every request, to REPORT. SCRIPTS maps a prompt to its
steps; a step is a reply (text) or a list of `[tool, arguments]` parallel calls.
"""

import json
import subprocess
import sys
import threading
import uuid
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

# A fixed port cannot clash, because each run has a network namespace of its own.
PORT = 8642
URL = f"http://127.0.0.1:{PORT}"

Json = dict[str, Any]
Step = str | list[tuple[str, Json | str]]


def _create_id(prefix: str) -> str:
    return f"{prefix}_{uuid.uuid4().hex[:24]}"


def _extract_text(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(part.get("text", "") for part in content)
    return content if isinstance(content, str) else json.dumps(content)


def _iterate_history(request: Json) -> Iterator[tuple[bool, str]]:
    """Yields (is a tool result, text) for each message from the program rather than the model."""
    for item in request.get("messages") or request.get("input") or request.get("contents") or []:
        if item.get("role") == "tool" or item.get("type", "").endswith("_call_output"):
            yield True, _extract_text(item.get("output", item.get("content")))
        elif item.get("role") == "user" or item.get("type") == "agent_message":
            content = item.get("content") or item.get("parts") or []
            parts: list[Json] = [{"text": content}] if isinstance(content, str) else content
            for part in parts:
                if part.get("type") == "tool_result":
                    yield True, _extract_text(part.get("content", ""))
                elif "functionResponse" in part:
                    response = part["functionResponse"]["response"]
                    yield (
                        True,
                        _extract_text(response.get("output", response.get("error", response))),
                    )
                else:
                    yield False, part.get("text") or part.get("encrypted_content", "")


def _encode_anthropic_events(step: Step) -> Iterator[Json]:
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": _create_id("msg"), "type": "message", "role": "assistant", "model": "scripted"}
    yield {"type": "message_start", "message": {**message, "content": [], "usage": usage}}
    blocks: list[tuple[Json, Json]]
    if isinstance(step, str):
        blocks = [({"type": "text", "text": ""}, {"type": "text_delta", "text": step})]
    else:
        blocks = [
            (
                {"type": "tool_use", "id": _create_id("toolu"), "name": name, "input": {}},
                {"type": "input_json_delta", "partial_json": json.dumps(arguments)},
            )
            for name, arguments in step
        ]
    for index, (block, delta) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    reason = "end_turn" if isinstance(step, str) else "tool_use"
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


def _encode_responses_events(step: Step) -> Iterator[Json]:
    response = {"id": _create_id("resp")}
    yield {"type": "response.created", "response": response}
    items: list[Json] = []
    if isinstance(step, str):
        content = [{"type": "output_text", "text": step}]
        items.append(
            {"type": "message", "id": _create_id("msg"), "role": "assistant", "content": content}
        )
    else:
        for name, arguments in step:
            call = (
                {"type": "custom_tool_call", "id": _create_id("ctc"), "input": arguments}
                if isinstance(arguments, str)
                else {
                    "type": "function_call",
                    "id": _create_id("fc"),
                    "arguments": json.dumps(arguments),
                }
            )
            namespace, _, tool = name.rpartition(".")
            scope = {"namespace": namespace} if namespace else {}
            items.append({**call, **scope, "call_id": _create_id("call"), "name": tool})
    for item in items:
        yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": response}


def _encode_chat_events(step: Step) -> Iterator[Json]:
    delta: Json = {"role": "assistant"}
    if isinstance(step, str):
        delta["content"] = step
    else:
        functions = [{"name": name, "arguments": json.dumps(arguments)} for name, arguments in step]
        delta["tool_calls"] = [
            {"index": index, "id": _create_id("call"), "type": "function", "function": function}
            for index, function in enumerate(functions)
        ]
    reason = "stop" if isinstance(step, str) else "tool_calls"
    choice = {"index": 0, "delta": delta, "finish_reason": reason}
    yield {"id": _create_id("chat"), "object": "chat.completion.chunk", "choices": [choice]}


def _encode_gemini_events(step: Step) -> Iterator[Json]:
    parts: list[Json] = (
        [{"text": step}]
        if isinstance(step, str)
        else [{"functionCall": {"name": name, "args": arguments}} for name, arguments in step]
    )
    yield {"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}]}


_ENCODERS_BY_PATH_SUFFIX = {
    "/messages": _encode_anthropic_events,
    "/responses": _encode_responses_events,
    "/chat/completions": _encode_chat_events,
    ":streamGenerateContent": _encode_gemini_events,
}


class ScriptedModelServer(ThreadingHTTPServer):
    def __init__(self, scripts: dict[str, list[Step]]) -> None:
        super().__init__(("127.0.0.1", PORT), _Handler)
        self.scripts = scripts
        self.requests: list[Json] = []
        self.results: dict[str, list[str]] = {prompt: [] for prompt in scripts}

    def select_next_step(self, request: Json) -> Step:
        """Reads the position from the history, so retries and sub-agents cannot skip a step."""
        self.requests.append(request)
        prompt = None
        results: list[str] = []
        for is_result, text in _iterate_history(request):
            if is_result:
                results.append(text)
            elif matched_prompt := next(
                (candidate for candidate in self.scripts if candidate in text), None
            ):
                prompt, results = matched_prompt, []
        # Programs also ask for titles and summaries; those requests offer no tools.
        kinds = [item.get("type") for item in request.get("input", [])]
        if prompt is None or not (request.get("tools") or "additional_tools" in kinds):
            return "Unscripted."
        self.results[prompt] = results
        result_count = len(results)
        for step in self.scripts[prompt]:
            if isinstance(step, str) or result_count < len(step):
                return step
            result_count -= len(step)
        return "Unscripted."


class _Handler(BaseHTTPRequestHandler):
    server: ScriptedModelServer

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        encode_step = next(
            (
                encoder
                for suffix, encoder in _ENCODERS_BY_PATH_SUFFIX.items()
                if path.endswith(suffix)
            ),
            None,
        )
        if encode_step is None:
            self.send_error(404)
            return
        step = self.server.select_next_step(json.loads(body))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in encode_step(step):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        if encode_step is _encode_chat_events:
            self.wfile.write(b"data: [DONE]\n\n")

    def log_message(self, format: str, *args: Any) -> None:
        """Silent, because standard error is shared with the program under test."""


def main(scripts: str, report: str, *program: str) -> int:
    with ScriptedModelServer(json.loads(Path(scripts).read_bytes())) as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        exit_code = subprocess.call(program)
        model.shutdown()
    Path(report).write_text(json.dumps({"results": model.results, "requests": model.requests}))
    return exit_code


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
