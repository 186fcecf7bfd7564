// Runs the Vercel AI SDK against a mock model, and prints its spans as OTLP/JSON.
// Argument: the integration, OpenTelemetry or LegacyOpenTelemetry.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const { generateText, isStepCount, jsonSchema, registerTelemetry } = require("ai");
const { MockLanguageModelV4 } = require("ai/test");
const integrations = require("@ai-sdk/otel");
const { JsonTraceSerializer } = require("@opentelemetry/otlp-transformer");
const sdk = require("@opentelemetry/sdk-trace-node");

const exporter = new sdk.InMemorySpanExporter();
const provider = new sdk.NodeTracerProvider({
  spanProcessors: [new sdk.SimpleSpanProcessor(exporter)],
});
provider.register();
registerTelemetry(new integrations[process.argv[2]]());

const inputSchema = jsonSchema({ type: "object" });
const tools = {
  read: { inputSchema, execute: async () => "text" },
  build: { inputSchema, execute: () => Promise.reject(new Error("no compiler")) },
  deploy: { inputSchema, execute: async () => "deployed" },
};
const steps = [
  ...Object.keys(tools).map((toolName) => ({
    type: "tool-call",
    toolCallId: toolName,
    toolName,
    input: '{"path":"app"}',
  })),
  { type: "text", text: "Done." },
];
const model = new MockLanguageModelV4({
  doGenerate: async () => ({
    content: [steps.shift()],
    finishReason: { unified: steps.length > 0 ? "tool-calls" : "stop" },
    usage: { inputTokens: {}, outputTokens: {} },
    warnings: [],
  }),
});

await generateText({
  model,
  tools,
  prompt: "Ship it",
  toolApproval: { deploy: "denied" },
  stopWhen: isStepCount(steps.length),
});
await provider.forceFlush();
process.stdout.write(JsonTraceSerializer.serializeRequest(exporter.getFinishedSpans()));
