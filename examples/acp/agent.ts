// A scripted ACP agent. "sort FILE" sorts a file's lines, and "wait" waits to be cancelled.
import { posix } from "node:path";
import * as guards from "../../generated/typescript/acp/guards.js";
import type { AcpSessionUpdate, AcpStopReason } from "../../generated/typescript/acp/index.js";
import { INVALID_PARAMS, INVALID_REQUEST, RpcError, call, listen, notify, serve } from "./rpc.js";

interface Session {
  sessionId: string;
  cwd: string;
  turn?: AbortController;
}

const sessions = new Map<string, Session>();
let capabilities: readonly string[] = [];

function requirePermissionCapability(): void {
  if (!capabilities.includes("permission")) {
    throw new RpcError(INVALID_REQUEST, "First initialize, with the capability `permission`.");
  }
}

function find(sessionId: string): Session {
  requirePermissionCapability();
  const session = sessions.get(sessionId);
  if (!session) throw new RpcError(INVALID_PARAMS, `There is no session ${sessionId}.`);
  return session;
}

function report({ sessionId }: Session, update: AcpSessionUpdate): void {
  notify("session/update", { sessionId, update });
}

async function sortFile(session: Session, file: string, stop: AbortSignal): Promise<AcpStopReason> {
  if (!capabilities.includes("fs")) return "refused";
  const { sessionId } = session;
  const path = posix.resolve(session.cwd, file);
  report(session, { kind: "agent_thought_chunk", text: "I need the text first." });
  const read = await call("fs/read_text_file", { sessionId, path }, guards.parseAcpFsReadResult);
  const content = read.content.trimEnd().split("\n").sort().join("\n") + "\n";

  const id = crypto.randomUUID();
  const view = { kind: "diff", path, before: read.content, after: content } as const;
  const toolCall = { kind: "tool_call", toolCallId: id, title: "sort", view } as const;
  const { outcome } = await call(
    "session/request_permission",
    { sessionId, toolCalls: [{ id, name: "sort", input: { path }, isDestructive: true }] },
    guards.parseAcpRequestPermissionResult,
  );
  stop.throwIfAborted();
  report(session, { ...toolCall, status: "pending" });
  const allowed = outcome !== "reject";
  if (allowed) await call("fs/write_text_file", { sessionId, path, content }, () => null);
  report(session, { ...toolCall, status: allowed ? "completed" : "failed" });
  for (const text of [allowed ? "I sorted " : "I did not change ", `${file}.`]) {
    report(session, { kind: "agent_message_chunk", text });
  }
  return "end_turn";
}

async function runTurn(session: Session, prompt: string): Promise<AcpStopReason> {
  const { signal } = (session.turn = new AbortController());
  try {
    if (prompt.startsWith("sort ")) return await sortFile(session, prompt.slice(5), signal);
    if (prompt !== "wait") return "refused";
    await new Promise((resolve) => signal.addEventListener("abort", resolve));
    return "cancelled";
  } catch {
    return signal.aborted ? "cancelled" : "error";
  }
}

serve("initialize", guards.parseAcpInitializeParams, (params) => {
  capabilities = params.capabilities ?? [];
  return {
    protocolVersion: 1,
    agentInfo: { name: "sorter", version: "1.0.0" },
    commands: [{ name: "sort", description: "Sort a file's lines", hint: "FILE" }],
    requiredClientCapabilities: ["permission"],
    optionalClientCapabilities: ["fs"],
  };
});

serve("session/new", guards.parseAcpSessionNewParams, ({ cwd = process.cwd() }) => {
  requirePermissionCapability();
  const sessionId = `session-${sessions.size + 1}`;
  sessions.set(sessionId, { sessionId, cwd });
  return { sessionId };
});

serve("session/load", guards.parseAcpSessionLoadParams, ({ sessionId, cwd }) => {
  const session = find(sessionId);
  session.cwd = cwd ?? session.cwd;
  return { sessionId };
});

serve("session/prompt", guards.parseAcpSessionPromptParams, async ({ sessionId, prompt }) => {
  const session = find(sessionId);
  const stopReason = await runTurn(session, prompt);
  if (stopReason !== "cancelled") report(session, { kind: "turn_ended", stopReason });
  return { stopReason };
});

serve("session/cancel", guards.parseAcpSessionCancelParams, ({ sessionId }) => {
  find(sessionId).turn?.abort();
  return null;
});

listen();
