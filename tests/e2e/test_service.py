"""The service, as real clients use it."""

import asyncio
import subprocess
from pathlib import Path

import pytest
from conftest import (
    CHECKOUT,
    DEEDBOOK,
    find_program,
    list_outcomes,
    run_deedbook,
    run_deedbook_json,
)


@pytest.fixture
def token():
    return run_deedbook_json("token", "add", "--actor", "builder", "--write", "--read")["token"]


@pytest.fixture
def url(token, start_process):
    return start_process(DEEDBOOK, "serve", "--port", 0).stdout.readline().split()[-1]


@pytest.mark.parametrize("gzip", [False, True])
def test_the_exporter_of_opentelemetry(url, token, gzip):
    pytest.importorskip("opentelemetry.exporter.otlp.proto.http")
    from agent_spans import CALLS, SECRET, export_spans, make_spans

    spans = make_spans()
    assert not export_spans(spans, f"{url}/v1/traces")
    for _ in range(2):
        assert export_spans(
            spans, f"{url}/v1/traces", headers={"Authorization": f"Bearer {token}"}, gzip=gzip
        )
    assert list_outcomes() == CALLS
    assert SECRET not in Path(".deedbook/content/000000.jsonl").read_text()


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_the_official_mcp_client(url, token, mode):
    mcp = pytest.importorskip("mcp")
    import httpx2
    from mcp.client.streamable_http import streamable_http_client

    async def call_tools():
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}) as http,
            mcp.Client(streamable_http_client(f"{url}/mcp", http_client=http), mode=mode) as client,
        ):
            statement = {"actor": "builder", "action": "deploy", "target": "api"}
            assert not (await client.call_tool("append_record", statement)).is_error
            return await client.call_tool("get_record", {"seq": 0})

    assert '"target": "api"' in asyncio.run(asyncio.wait_for(call_tools(), 60)).content[0].text


def test_the_python_package(url, token, monkeypatch):
    package = pytest.importorskip("deedbook")
    monkeypatch.setenv("DEEDBOOK_TOKEN", token)
    ledger = package.Ledger(url)
    ledger.import_paths(CHECKOUT / "examples/session.jsonl")
    ledger.append("builder", "deploy", "api")
    assert list_outcomes()[-1] == ("deploy", "succeeded")


def test_schemathesis_finds_nothing_that_the_document_does_not_allow(url, token):
    run_deedbook("import", CHECKOUT / "examples/session.jsonl")
    # A follow may wait for a minute, and the document cannot say which records the kernel decodes.
    Path("schemathesis.toml").write_text(
        '[parameters]\n"query.wait" = 0\n[checks.positive_data_acceptance]\nenabled = false\n'
    )
    options = ["--max-examples", "25", "--seed", "1", "--phases", "examples,coverage,fuzzing"]
    header = ["--header", f"Authorization: Bearer {token}"]
    subprocess.run(
        [find_program("schemathesis"), "run", f"{url}/openapi.json", *header, *options], check=True
    )
    run_deedbook("verify")
