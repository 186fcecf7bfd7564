"""Imports the spans that real agent frameworks emit for each way that a call can end."""

import dataclasses
import json
import subprocess
import sys
from pathlib import Path

import agents
import otlp_receiver
import pytest
from conftest import find_program, list_outcomes, run_deedbook, run_deedbook_json


def list_calls():
    entries = map(json.loads, run_deedbook("log", "--kind", "action", "--json").splitlines())
    return [(entry.get("target"), entry["outcome"]) for entry in entries]


@pytest.mark.parametrize("detailed", [False, True])
def test_claude_code(work_directory, detailed):
    for name in ("claude", "unshare", "ip"):
        find_program(name)
    home = work_directory.parent / "home"
    (home / ".claude").mkdir(parents=True)
    (home / ".claude/settings.json").write_text('{"permissions": {"deny": ["Bash(rm:*)"]}}')
    spans_path = work_directory.parent / "spans.jsonl"
    traced_claude = dataclasses.replace(
        agents.claude,
        program=sys.executable,
        arguments=[otlp_receiver.__file__, str(spans_path), "claude", *agents.claude.arguments],
    )
    variables = {
        "CLAUDE_CODE_ENABLE_TELEMETRY": "1",
        "CLAUDE_CODE_ENHANCED_TELEMETRY_BETA": "1",
        "ENABLE_BETA_TRACING_DETAILED": str(int(detailed)),
        "OTEL_TRACES_EXPORTER": "otlp",
        "OTEL_LOG_USER_PROMPTS": "1",
        "OTEL_LOG_TOOL_DETAILS": "1",
        "OTEL_LOG_TOOL_CONTENT": "1",
    }
    background = agents.Call("Bash", {"command": "exit 7", "run_in_background": True})
    write = agents.Call("Write", {"file_path": str(work_directory / "notes"), "content": "text"})
    commands = ["true", "exit 3", "rm notes", write, background]

    run = traced_claude(home, work_directory, commands, "Done.", environment=variables)
    assert run.exit_code == 0, run.stderr
    report = run_deedbook_json("import", spans_path)

    *foreground_calls, background_call = list_calls()
    assert foreground_calls == [
        ("true", "succeeded" if detailed else "open"),
        ("exit 3", "failed"),
        ("rm notes", "denied"),
        (str(work_directory / "notes"), "succeeded"),
    ]
    # The notification has a span only if it arrives after the turn has ended.
    assert background_call in [("exit 7", "failed"), ("exit 7", "open")]
    assert report["prompts"] == 1
    assert run_deedbook_json("import", spans_path)["added"] == 0


def test_pydantic_ai():
    ai = pytest.importorskip("pydantic_ai")
    from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import SimpleSpanProcessor
    from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
    from pydantic_ai.capabilities import Instrumentation
    from pydantic_ai.models.function import FunctionModel

    exporter = InMemorySpanExporter()
    provider = TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    expected = {
        "read": "succeeded",
        "build": "failed",
        "approved": "succeeded",
        "denied": "denied",
        "never_started": "denied",
        "external": "open",
    }

    def generate_response(messages, _info):
        calls = [ai.ToolCallPart(name, {"path": name}) for name in expected]
        return ai.ModelResponse(calls if len(messages) == 1 else [ai.TextPart("Done.")])

    def run_tool(context: ai.RunContext, path: str):
        if path == "build":
            raise ai.ModelRetry("no compiler")
        if path == "external":
            raise ai.CallDeferred
        if path != "read" and not context.tool_call_approved:
            raise ai.ApprovalRequired
        return "text"

    agent = ai.Agent(
        FunctionModel(generate_response),
        output_type=[str, ai.DeferredToolRequests],
        tools=[
            ai.Tool(run_tool, name=name, requires_approval=name == "never_started")
            for name in expected
        ],
        capabilities=[
            Instrumentation(settings=ai.InstrumentationSettings(tracer_provider=provider))
        ],
    )

    def import_spans():
        Path("spans.pb").write_bytes(
            encode_spans(exporter.get_finished_spans()).SerializeToString()
        )
        exporter.clear()
        run_deedbook("import", "spans.pb")

    paused = agent.run_sync("Ship it")
    import_spans()
    assert {name for name, outcome in list_outcomes() if outcome == "open"} == {
        "approved",
        "denied",
        "external",
    }

    results = ai.DeferredToolResults(
        approvals={
            call.tool_call_id: call.tool_name == "approved" for call in paused.output.approvals
        },
        calls={call.tool_call_id: "text" for call in paused.output.calls},
    )
    agent.run_sync(message_history=paused.all_messages(), deferred_tool_results=results)
    import_spans()
    assert sorted(list_calls()) == sorted(expected.items())


@pytest.mark.parametrize("integration", ["OpenTelemetry", "LegacyOpenTelemetry"])
def test_vercel_ai_sdk(integration):
    node = find_program("node")
    if subprocess.run([node, "-e", "require.resolve('ai')"], capture_output=True).returncode:
        pytest.skip("the package ai is not on NODE_PATH")
    script = Path(__file__).with_name("vercel_agent.mjs")
    Path("spans.json").write_bytes(subprocess.check_output([node, script, integration]))

    run_deedbook("import", "spans.json")

    assert list_outcomes() == [("read", "succeeded"), ("build", "failed"), ("deploy", "denied")]
    assert {target for target, _ in list_calls()} == {"app"}
