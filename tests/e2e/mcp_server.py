"""An official SDK server for both protocol versions. With a port it listens on loopback."""

import sys
from typing import Annotated

from mcp.server.mcpserver import Context, MCPServer
from mcp_types import ElicitRequest, ElicitRequestFormParams, InputRequiredResult
from pydantic import Field

server = MCPServer("example", log_level="ERROR")


@server.tool()
async def greet(
    name: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Name"})], context: Context
) -> str:
    await context.report_progress(1, 2)
    return f"Hello, {name}"


@server.tool()
def fail() -> str:
    raise ValueError("it failed")


@server.tool()
def confirm(context: Context) -> str | InputRequiredResult:
    if context.input_responses:
        return "confirmed"
    form = {"type": "object", "properties": {}}
    question = ElicitRequestFormParams(message="Sure?", requested_schema=form)
    return InputRequiredResult(input_requests={"sure": ElicitRequest(params=question)})


if len(sys.argv) > 1:
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
else:
    server.run()
