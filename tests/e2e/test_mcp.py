"""The server and the proxy, between the official clients and real servers."""

import asyncio
import http.client
import http.server
import json
import os
import re
import socket
import subprocess
import sys
import threading
import time
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import DEEDBOOK, find_program, list_outcomes, run_deedbook, run_deedbook_json

mcp = pytest.importorskip("mcp")
TEST_DIRECTORY = Path(__file__).parent
SERVER_COMMAND = [sys.executable, str(TEST_DIRECTORY / "mcp_server.py")]
VERSIONS = {"legacy": "2025-11-25", "auto": "2026-07-28"}
STATEMENT = {"actor": "zoë", "action": "deploy", "target": "api", "details": {"n": 2**63}}


def create_stdio_parameters(*arguments):
    return mcp.StdioServerParameters(command=DEEDBOOK, args=list(arguments), env=dict(os.environ))


def call_with_python_client(server, mode, calls):
    progress = []

    async def record_progress(completed, total, message):
        progress.append(completed)

    async def accept_elicitation(context, params):
        return mcp.types.ElicitResult(action="accept", content={})

    async def call_tools():
        async with mcp.Client(server, mode=mode, elicitation_callback=accept_elicitation) as client:
            assert client.protocol_version == VERSIONS[mode]
            await client.list_tools()
            return [
                await client.call_tool(*call, progress_callback=record_progress) for call in calls
            ]

    return asyncio.run(asyncio.wait_for(call_tools(), 60)), progress


def call_with_typescript_client(mode, calls, *arguments):
    find_program("conformance")
    command = [
        find_program("node"),
        TEST_DIRECTORY / "mcp_client.mjs",
        mode,
        json.dumps(calls),
        DEEDBOOK,
        *arguments,
    ]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for_port(port):
    for _ in range(300):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return f"http://127.0.0.1:{port}/mcp"
        time.sleep(0.1)
    raise TimeoutError(f"nothing listens on port {port}")


def start_proxy(start_process, *upstream):
    proxy = start_process(DEEDBOOK, "proxy", "--port", 0, "--json", *upstream)
    return json.loads(proxy.stdout.readline())["url"]


@pytest.mark.parametrize("mode", VERSIONS)
@pytest.mark.parametrize("path_options", [[], ["--path", "trail.jsonl"]])
def test_the_server_with_the_python_client(mode, path_options):
    calls = [("append_record", STATEMENT), ("get_record", {"seq": 0}), ("verify_ledger", {})]
    results, _ = call_with_python_client(create_stdio_parameters("mcp", *path_options), mode, calls)
    appended, fetched, verified = (json.loads(result.content[0].text) for result in results)
    assert fetched["record"] == STATEMENT | appended["receipt"]
    assert (verified["ok"], verified["records_checked"]) == (True, 1)


@pytest.mark.parametrize("mode", VERSIONS)
def test_the_server_with_the_typescript_client(mode):
    run_deedbook("candidate", "add", "--git-tree", "4b" * 20, "--name", "fast")
    calls = [("append_record", STATEMENT), ("candidate_standing", {"candidate": "fast"})]
    report = call_with_typescript_client(mode, calls, "mcp")
    assert (report["version"], len(report["tools"])) == (VERSIONS[mode], 8)
    assert "sound" in report["results"][1]["content"][0]["text"]
    assert list_outcomes() == [("deploy", "succeeded")]


@pytest.mark.parametrize("command", [["mcp"], ["proxy", "--", DEEDBOOK, "mcp"]])
def test_a_huge_line_under_a_small_heap_is_refused_and_the_next_answered(command):
    lines = "x" * 200_000_000 + '\n{"jsonrpc":"2.0","id":1,"method":"ping"}\n'
    small_heap_environment = os.environ | {"DEEDBOOK_JAVA_OPTS": "-Xms16m -Xmn8m -Xmx48m"}
    refusal, pong = map(
        json.loads, run_deedbook(*command, input=lines, env=small_heap_environment).splitlines()
    )
    assert ("16 MiB" in refusal["error"]["message"], pong["result"]) == (True, {})


@pytest.mark.parametrize("mode", VERSIONS)
@pytest.mark.parametrize("client_transport", ["stdio", "http"])
@pytest.mark.parametrize("server_transport", ["stdio", "http"])
def test_the_proxy_bridges_any_two_transports_in_either_protocol_version(
    mode, client_transport, server_transport, start_process
):
    upstream = ["--", *SERVER_COMMAND]
    if server_transport == "http":
        port = find_free_port()
        start_process(*SERVER_COMMAND, port)
        upstream = ["--url", wait_for_port(port)]
    server = (
        create_stdio_parameters("proxy", *upstream)
        if client_transport == "stdio"
        else start_proxy(start_process, *upstream)
    )
    calls = [("greet", {"name": "Zoë"}), ("fail", {}), *[("confirm", {})] * (mode == "auto")]
    results, progress = call_with_python_client(server, mode, calls)
    assert (results[0].content[0].text, results[1].is_error, progress) == ("Hello, Zoë", True, [1])
    expected = [("greet", "succeeded"), ("fail", "failed"), ("confirm", "succeeded")]
    assert list_outcomes() == expected[: len(calls)]


@pytest.mark.parametrize("mode", VERSIONS)
def test_the_proxy_guards_the_filesystem_server(mode, work_directory):
    Path("policy").mkdir()
    Path("policy/files.cedar").write_text(
        'permit (principal, action, resource) unless { context.input.path like "*.env" };'
    )
    calls = [
        ("write_file", {"path": str(work_directory / "a.txt"), "content": "a"}),
        ("write_file", {"path": str(work_directory / ".env"), "content": "b"}),
        ("read_text_file", {"path": str(work_directory / "missing")}),
    ]
    server = [find_program("mcp-server-filesystem"), str(work_directory)]
    call_with_typescript_client(mode, calls, "proxy", "--policy", "policy", "--", *server)
    assert (Path("a.txt").exists(), Path(".env").exists()) == (True, False)
    assert [outcome for _, outcome in list_outcomes()] == ["succeeded", "denied", "failed"]
    run_deedbook("verify", "--require-profile", "deedbook-policy-enforced-v1")


def test_a_web_page_cannot_use_the_proxy(start_process):
    url = start_proxy(start_process, "--", *SERVER_COMMAND)
    for header in ({"Origin": "http://example.invalid"}, {"Host": "example.invalid"}):
        with pytest.raises(urllib.error.HTTPError, match="403"):
            urllib.request.urlopen(urllib.request.Request(url, b"{}", header))


def create_request(request_id, method, **params):
    return {"jsonrpc": "2.0", "id": request_id, "method": method, "params": params}


def post_message(url, message, **headers):
    """Sends a message, and returns the response with its body unread."""
    connection = http.client.HTTPConnection(url.split("/")[2], timeout=20)
    accept = {"Accept": "application/json, text/event-stream", "Connection": "close"}
    connection.request("POST", "/mcp", json.dumps(message), accept | headers)
    return connection.getresponse()


def write_message(process, message):
    process.stdin.write(json.dumps(message) + "\n")
    process.stdin.flush()


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return value


def list_pending_approvals():
    return run_deedbook_json("approve") if Path(".deedbook/checkpoint").exists() else []


@pytest.fixture
def approval_policy():
    Path("policy").mkdir()
    Path("policy/a.cedar").write_text("@approval permit (principal, action, resource);")
    return ["--policy", "policy"]


@pytest.mark.parametrize(
    "termination", ["hook stopped", "proxy stopped", "server gone", "client gone"]
)
def test_a_call_awaiting_approval_is_denied_once_it_can_no_longer_run(
    termination, approval_policy, start_process
):
    call = create_request(1, "tools/call", name="a")
    server = ["--", "sh", "-c", "until [ -e end ]; do sleep 0.1; done"]
    if termination == "client gone":
        stop = post_message(start_proxy(start_process, *approval_policy, *server), call).close
    elif termination == "hook stopped":
        Path("event").write_text('{"hook_event_name":"PreToolUse","tool_name":"a"}')
        with Path("event").open() as event:
            stop = start_process(
                DEEDBOOK, "hook", "claude", *approval_policy, stdin=event
            ).terminate
    else:
        proxy = start_process(DEEDBOOK, "proxy", *approval_policy, *server, stdin=subprocess.PIPE)
        write_message(proxy, call)
        stop = proxy.terminate if termination == "proxy stopped" else Path("end").touch
    wait_until(list_pending_approvals)
    stop()
    wait_until(lambda: list_outcomes() == [("a", "denied")])


@pytest.mark.parametrize("server_transport", ["stdio", "http"])
def test_a_call_awaiting_approval_on_http_runs_once_approved(
    server_transport, approval_policy, start_process
):
    Path("phrase").write_text("correct horse battery")
    run_deedbook("approver", "add", "lead", *approval_policy, "--passphrase-file", "phrase")
    upstream = ["--", *SERVER_COMMAND]
    if server_transport == "http":
        port = find_free_port()
        start_process(*SERVER_COMMAND, port)
        upstream = ["--url", wait_for_port(port)]
    url = start_proxy(start_process, *approval_policy, *upstream)
    with ThreadPoolExecutor() as pool:
        future = pool.submit(
            call_with_python_client, url, "auto", [("greet", {"name": "Zoë"}), ("fail", {})]
        )
        run_deedbook(
            "approve", wait_until(list_pending_approvals)[0]["id"], "--passphrase-file", "phrase"
        )
        run_deedbook("refuse", wait_until(list_pending_approvals)[0]["id"], "--reason", "Not today")
        (first_result, refusal), _ = future.result()
    assert (first_result.content[0].text, refusal.is_error) == ("Hello, Zoë", True)
    assert list_outcomes() == [("greet", "succeeded"), ("fail", "denied")]


def read_event(response):
    return next(json.loads(line[5:]) for line in response if line.startswith(b"data:"))


def open_session(start_process, script):
    """Opens a session with a server that answers the handshake, and then runs a shell script."""
    handshake = """read -r line; echo '{"jsonrpc":"2.0","id":0,"result":{}}';"""
    url = start_proxy(start_process, "--", "sh", "-c", handshake + script)
    response = post_message(url, create_request(0, "initialize"))
    read_event(response)
    session = {"Mcp-Session-Id": response.headers["Mcp-Session-Id"]}
    return lambda message: post_message(url, message, **session)


def test_a_client_on_http_receives_an_error_when_its_server_crashes(start_process):
    send = open_session(start_process, "read -r line; exit 1")
    event = read_event(send(create_request(1, "tools/call", name="a")))
    assert (event["id"], "exited" in event["error"]["message"]) == (1, True)
    assert list_outcomes() == [("a", "open")]


def test_a_server_request_is_not_sent_on_a_cancelled_stream(start_process):
    server_request = """echo '{"jsonrpc":"2.0","id":9,"method":"roots/list"}'"""
    send = open_session(
        start_process, f"read -r a; read -r b; read -r c; sleep 0.5; {server_request}; cat"
    )
    open_response = send(create_request(1, "tools/call", name="a"))
    cancelled = send(create_request(2, "tools/call", name="b"))
    send({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 2}})
    cancelled.read()
    assert b"roots/list" in b"".join(open_response.readline() for _ in range(3))


@pytest.fixture
def endpoint():
    """A server that redirects to /mcp/, and there answers every request but the call of "slow"."""
    shutdown_event = threading.Event()

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            port = self.server.server_port
            redirect_host = {"/mcp": "127.0.0.1", "/away": "localhost"}.get(self.path)
            self.send_response(307 if redirect_host else 200 if "id" in message else 202)
            if redirect_host:
                self.send_header("Location", f"http://{redirect_host}:{port}/mcp/")
            elif "id" in message:
                self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            if not redirect_host and message["params"].get("name") == "slow":
                self.wfile.write(b'data: {"jsonrpc":"2.0","method":"notifications/progress"}\n\n')
                shutdown_event.wait()
            elif not redirect_host and "id" in message:
                self.wfile.write(b'data: {"jsonrpc":"2.0","id":%d,"result":{}}\n\n' % message["id"])

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        shutdown_event.set()
        server.shutdown()


def test_a_redirect_never_bypasses_the_proxy(endpoint, start_process):
    call = create_request(1, "tools/call", name="a")
    assert (
        post_message(start_proxy(start_process, "--url", endpoint + "/mcp"), call)
        .read()
        .startswith(b"data:")
    )
    assert "result" in run_deedbook("proxy", "--url", endpoint + "/mcp", input=json.dumps(call))
    assert "redirects to" in run_deedbook(
        "proxy", "--url", endpoint + "/away", input=json.dumps(call)
    )
    assert [outcome for _, outcome in list_outcomes()] == ["succeeded", "succeeded", "open"]


@pytest.mark.parametrize("meta", [{}, {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}])
def test_a_cancelled_call_does_not_keep_the_proxy_alive(meta, endpoint, start_process):
    proxy = start_process(DEEDBOOK, "proxy", "--url", endpoint + "/mcp/", stdin=subprocess.PIPE)
    write_message(proxy, create_request(1, "tools/call", name="slow", _meta=meta))
    assert "progress" in proxy.stdout.readline()
    write_message(proxy, {"method": "notifications/cancelled", "params": {"requestId": 1}})
    write_message(proxy, create_request(2, "tools/call", name="a", _meta=meta))
    output, _ = proxy.communicate(timeout=15)
    assert [json.loads(line)["id"] for line in output.splitlines()] == [2]
    assert list_outcomes() == [("slow", "open"), ("a", "succeeded")]


def test_the_proxy_polls_until_a_long_call_ends(start_process):
    port = find_free_port()
    start_process(sys.executable, TEST_DIRECTORY / "mcp_polling_server.py", port)
    proxy = create_stdio_parameters("proxy", "--url", wait_for_port(port))
    results, _ = call_with_python_client(proxy, "legacy", [("disconnect", {"reconnect_count": 30})])
    assert (results[0].content[0].text, list_outcomes()) == ("done", [("disconnect", "succeeded")])


def test_the_proxy_starts_a_new_session_after_a_server_restart(start_process):
    port = find_free_port()
    first_server = start_process(*SERVER_COMMAND, port)

    async def call_across_restart():
        proxy = create_stdio_parameters("proxy", "--url", wait_for_port(port))
        async with mcp.Client(proxy, mode="legacy") as client:
            await client.call_tool("greet", {"name": "first"})
            first_server.kill()
            first_server.wait()
            start_process(*SERVER_COMMAND, port)
            wait_for_port(port)
            return await client.call_tool("greet", {"name": "second"})

    result = asyncio.run(asyncio.wait_for(call_across_restart(), 60))
    assert (result.content[0].text, list_outcomes()) == (
        "Hello, second",
        [("greet", "succeeded")] * 2,
    )


def test_the_proxy_validates_headers_for_a_stdio_server(start_process):
    meta = {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}
    headers = {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/call", "Mcp-Name": "fail"}
    call = create_request(1, "tools/call", name="greet", _meta=meta)
    response = post_message(start_proxy(start_process, "--", *SERVER_COMMAND), call, **headers)
    assert (response.status, json.load(response)["error"]["code"]) == (400, -32020)
    assert not Path(".deedbook/checkpoint").exists()


def run_conformance_suite(url, directory):
    command = [find_program("conformance"), "server", "--url", url, "--output-dir", directory]
    subprocess.run(command, capture_output=True, timeout=300)
    return {
        (re.sub(r"-\d{4}-.*", "", file.parent.name), check["id"])
        for file in Path(directory).glob("*/checks.json")
        for check in json.loads(file.read_bytes())
        if check["status"] == "SUCCESS"
    }


def test_a_server_passes_as_many_conformance_checks_through_the_proxy(start_process):
    reference_server = find_program("mcp-server-everything")
    port = find_free_port()
    # That server would otherwise listen on every interface.
    loopback = {
        "PORT": str(port),
        "NODE_OPTIONS": f"--import={TEST_DIRECTORY / 'loopback_only.mjs'}",
    }
    start_process(
        reference_server, "streamableHttp", env=os.environ | loopback, stderr=subprocess.DEVNULL
    )
    direct = run_conformance_suite(wait_for_port(port), "direct")
    assert len(direct) > 10
    assert (
        direct
        - run_conformance_suite(start_proxy(start_process, "--url", wait_for_port(port)), "http")
        == set()
    )
    assert (
        direct - run_conformance_suite(start_proxy(start_process, "--", reference_server), "stdio")
        == set()
    )
