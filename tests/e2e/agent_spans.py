"""Traces one conversation of an agent with the OpenTelemetry SDK, and exports it over HTTP."""

import json

from opentelemetry.exporter.otlp.proto.http import Compression
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor, SpanExportResult
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from opentelemetry.trace import StatusCode

SESSION = "conversation-1"
SECRET = "ghp_" + "a1B2" * 9
MODEL = "small-model-1"
CALLS = [("read_file", "succeeded"), ("run_tests", "failed"), ("search", "failed")]


def make_spans():
    """Returns the finished spans, children first. Only the outermost names the session."""
    exporter = InMemorySpanExporter()
    provider = TracerProvider(resource=Resource.create({"service.name": "builder"}))
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    tracer = provider.get_tracer("agent")

    def start_genai_span(operation, attributes):
        span_attributes = {f"gen_ai.{name}": value for name, value in attributes.items()}
        span_attributes["gen_ai.operation.name"] = operation
        return tracer.start_as_current_span(operation, attributes=span_attributes)

    def start_openinference_span(kind, attributes):
        span_attributes = {"openinference.span.kind": kind, **attributes}
        return tracer.start_as_current_span(kind, attributes=span_attributes)

    def encode_messages(history, reply):
        return {"input.messages": json.dumps(history), "output.messages": json.dumps([reply])}

    prompt_message = {"role": "user", "parts": [{"type": "text", "content": "Fix the build"}]}
    tool_call_message = {"role": "assistant", "parts": [{"type": "tool_call", "name": "read_file"}]}
    reply_message = {"role": "assistant", "parts": [{"type": "text", "content": "It still fails"}]}
    agent_attributes = {
        "agent.name": "main",
        "conversation.id": SESSION,
        **encode_messages([prompt_message], reply_message),
    }
    read_attributes = {
        "tool.name": "read_file",
        "tool.call.id": "call_0",
        "tool.call.arguments": json.dumps({"path": "pom.xml"}),
        "tool.call.result": f"found {SECRET}",
    }
    with start_genai_span("invoke_agent", agent_attributes):
        with start_genai_span(
            "chat", {"request.model": MODEL, **encode_messages([prompt_message], tool_call_message)}
        ):
            tracer.start_span("POST").end()
        with start_genai_span("execute_tool", read_attributes):
            pass
        with start_genai_span(
            "execute_tool", {"tool.name": "run_tests", "tool.call.id": "call_0"}
        ) as test_span:
            test_span.set_attribute("error.type", "Timeout")
        with (
            start_openinference_span(
                "AGENT", {"agent.name": "researcher", "input.value": "Find the cause"}
            ),
            start_openinference_span(
                "TOOL", {"tool.name": "search", "input.value": "timeout"}
            ) as search_span,
        ):
            search_span.set_status(StatusCode.ERROR, "offline")
        with start_genai_span(
            "chat",
            {
                "request.model": MODEL,
                **encode_messages([prompt_message, tool_call_message], reply_message),
            },
        ):
            pass
    return exporter.get_finished_spans()


def export_spans(spans, endpoint, *, headers=None, gzip=False):
    """Posts the spans as one request, and returns whether the exporter reported success."""
    compression = Compression.Gzip if gzip else Compression.NoCompression
    exporter = OTLPSpanExporter(endpoint=endpoint, headers=headers, compression=compression)
    try:
        return exporter.export(spans) is SpanExportResult.SUCCESS
    finally:
        exporter.shutdown()
