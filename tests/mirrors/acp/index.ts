// The params and results of the agent's JSON-RPC methods.
import type { Command, DataOf } from "./agent/commands.js";
import type { ByKind } from "./agent/tagged.js";
import type { PendingCall, ToolCallView } from "./agent/tools.js";

interface Program {
  name: string;
  version: string;
}

interface InSession {
  sessionId: string;
}

export type AcpClientCapabilities = { capabilities?: string[] };

export type AcpInitializeParams = AcpClientCapabilities & {
  clientInfo?: Partial<Program>;
  protocolVersion?: number;
};

export interface AcpInitializeResult
  extends Record<`${"required" | "optional"}ClientCapabilities`, string[]> {
  agentInfo: Program;
  protocolVersion: number;
  commands: DataOf<Command>[];
}

export type AcpSessionNewParams = { cwd?: string };
export type AcpSessionNewResult = InSession;
export type AcpSessionLoadParams = InSession & AcpSessionNewParams;
export type AcpSessionCancelParams = InSession;

export interface AcpSessionPromptParams extends InSession {
  prompt: string;
}

const STOP_REASONS = ["end_turn", "max_turns", "refused", "cancelled", "error"] as const;

export type AcpStopReason = (typeof STOP_REASONS)[number];

export type AcpSessionPromptResult = { stopReason: AcpStopReason };

export interface AcpRequestPermissionParams extends InSession {
  toolCalls: Omit<PendingCall, "queuedAt">[];
}

export interface AcpRequestPermissionResult {
  outcome: "reject" | "approve" | "approve_all";
  feedback?: string;
}

export interface AcpFsWriteParams extends InSession {
  path: string;
  content: string;
}

export type AcpFsReadParams = Omit<AcpFsWriteParams, "content">;
export type AcpFsReadResult = Pick<AcpFsWriteParams, "content">;

export type AcpSessionUpdate = ByKind<{
  agent_thought_chunk: { text: string };
  agent_message_chunk: { text: string };
  tool_call: {
    toolCallId: string;
    status: "pending" | "failed" | "completed";
    title: string;
    view: ToolCallView;
  };
  turn_ended: AcpSessionPromptResult;
}>;

export interface AcpSessionUpdateNotification extends InSession {
  update: AcpSessionUpdate;
}
