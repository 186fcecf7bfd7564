"""A resumable server from the official SDK, whose tool closes its SSE connection many times."""

import asyncio
import sys

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.streamable_http import EventMessage, EventStore


class MemoryEventStore(EventStore):
    """An event's id is its index in the list."""

    def __init__(self):
        self.events = []
        self.replay_count = 0

    async def store_event(self, stream_id, message):
        self.events.append((stream_id, message))
        return str(len(self.events) - 1)

    async def replay_events_after(self, last_event_id, send_callback):
        self.replay_count += 1
        last_index = int(last_event_id)
        resumed_stream_id = self.events[last_index][0]
        for index, (stream_id, message) in enumerate(self.events):
            if index > last_index and stream_id == resumed_stream_id and message is not None:
                await send_callback(EventMessage(message, str(index)))
        return resumed_stream_id


event_store = MemoryEventStore()
server = MCPServer("polling", log_level="ERROR")


@server.tool()
async def disconnect(reconnect_count: int, context: Context) -> str:
    while event_store.replay_count < reconnect_count:
        await context.close_sse_stream()
        await asyncio.sleep(0.02)
    return "done"


server.run(
    "streamable-http",
    host="127.0.0.1",
    port=int(sys.argv[1]),
    event_store=event_store,
    retry_interval=10,
)
