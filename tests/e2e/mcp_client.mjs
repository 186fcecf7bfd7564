// Calls tools through the official client. Arguments: the negotiation mode, the calls as JSON, and the server.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const { Client } = require("@modelcontextprotocol/client");
const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");

const [mode, calls, command, ...args] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
const results = [];
for (const [name, input] of JSON.parse(calls)) {
  results.push(await client.callTool({ name, arguments: input }));
}
const tools = (await client.listTools()).tools.map((tool) => tool.name);
console.log(JSON.stringify({ version: client.getNegotiatedProtocolVersion(), tools, results }));
await client.close();
