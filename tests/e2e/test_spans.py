"""Imports what the OpenTelemetry SDK's exporter really sends."""

import gzip
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from conftest import list_outcomes, run_deedbook, run_deedbook_json

pytest.importorskip("opentelemetry.exporter.otlp.proto.http")

from agent_spans import CALLS, MODEL, SECRET, SESSION, export_spans, make_spans
from google.protobuf.json_format import MessageToJson
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest


@pytest.fixture
def capture_request_body():
    """Yields a function that returns the request body that the exporter posts for spans."""
    bodies = []

    class CapturingHandler(BaseHTTPRequestHandler):
        def do_POST(self):
            bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.send_header("Content-Length", "0")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), CapturingHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()

        def post_spans(spans, **options):
            assert export_spans(
                spans, f"http://127.0.0.1:{server.server_port}/v1/traces", **options
            )
            return bodies.pop()

        yield post_spans
        server.shutdown()


def convert_to_json(body, **options):
    return MessageToJson(ExportTraceServiceRequest.FromString(body), **options).encode()


def add_length_prefix(body):
    return len(body).to_bytes(4, "big") + body


def test_every_form_of_a_request_is_the_same_session(capture_request_body):
    spans = make_spans()
    body = capture_request_body(spans)
    Path("body").write_bytes(body)

    first = run_deedbook_json("import", "body")

    assert (first["sessions"], first["prompts"], first["other_spans"]) == ([SESSION], 1, 1)
    assert list_outcomes() == CALLS
    assert len(run_deedbook("log", "--kind", "response", "--json").splitlines()) == 1
    entries = Path(".deedbook/ledger.jsonl").read_text()
    assert MODEL in entries
    assert "researcher" in entries
    stored = b"".join(file.read_bytes() for file in Path(".deedbook").rglob("*") if file.is_file())
    assert b"found [REDACTED]" in stored
    assert SECRET.encode() not in stored

    forms = {
        "sent-gzipped": capture_request_body(spans, gzip=True),
        "directory/framed.binpb": add_length_prefix(body) * 2,
        "directory/pretty.json": b"\xef\xbb\xbf" + convert_to_json(body).replace(b"\n", b"\r\n"),
        "snake.json": convert_to_json(body, preserving_proto_field_name=True) * 2,
        "lines.jsonl.gz": gzip.compress((convert_to_json(body, indent=None) + b"\n") * 2),
    }
    Path("directory").mkdir()
    for name, content in forms.items():
        Path(name).write_bytes(content)
        reimport = run_deedbook_json("import", name)
        assert (reimport["tool_calls"], reimport["damaged_lines"], reimport["added"]) == (
            3,
            0,
            0,
        ), name
    assert run_deedbook_json("import", "directory")["spans"] == 3 * len(spans)
    run_deedbook("verify")


@pytest.mark.parametrize("split_index", range(1, 8))
def test_batches_split_at_any_index_give_the_same_calls(capture_request_body, split_index):
    spans = make_spans()
    batches = [
        convert_to_json(capture_request_body(part), indent=None)
        for part in (spans[:split_index], spans[split_index:])
    ]
    Path("retried.jsonl").write_bytes(b"\n".join(batches * 2))

    run_deedbook("import", "retried.jsonl")

    assert list_outcomes() == CALLS


def test_a_span_repeated_in_another_file_is_not_recorded_again(capture_request_body):
    spans = make_spans()
    Path("all.json").write_bytes(convert_to_json(capture_request_body(spans)))
    run_deedbook("import", "all.json")

    single_span_lines = [
        convert_to_json(capture_request_body([span]), indent=None) for span in spans
    ]
    lines_without_session = [line for line in single_span_lines if SESSION.encode() not in line]
    Path("alone.jsonl").write_bytes(b"\n".join(lines_without_session))
    reimport = run_deedbook_json("import", "alone.jsonl")

    assert (reimport["sessions"], reimport["added"]) == ([SESSION], 0)
    assert list_outcomes() == CALLS


@pytest.mark.parametrize("call_id", ["1", "toolu_" + "x" * 24])
def test_a_call_that_a_hook_recorded_is_not_recorded_again(capture_request_body, call_id):
    hook_fields = {"session_id": SESSION, "tool_name": "read_file", "tool_use_id": call_id}
    event = {"hook_event_name": "PreToolUse", "tool_input": {"path": "pom.xml"}, **hook_fields}
    run_deedbook("hook", "claude", input=json.dumps(event))
    body = convert_to_json(capture_request_body(make_spans())).replace(
        b"call_0", call_id.encode(), 1
    )
    Path("spans.json").write_bytes(body)

    run_deedbook("import", "spans.json")

    assert list_outcomes() == CALLS
    assert run_deedbook_json("import", "spans.json")["added"] == 0
