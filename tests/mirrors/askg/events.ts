import type { Json, JsonObject } from "./lib/json.js";
import type {
  ToolExecutionSummary,
  ToolManifestSource,
  ToolResultStatus,
  WriteTier,
} from "./tools.js";

export interface ASKGEventBase {
  seq: number;
}

interface TurnEvent<Tag extends string> extends ASKGEventBase {
  type: Tag;
  turnId: string;
}

interface CallEvent<Tag extends string> extends TurnEvent<`tool-${Tag}`> {
  toolCallId: string;
}

export interface ASKGSessionEvent extends TurnEvent<"session"> {
  sessionId: string;
  conversationId?: string;
  model: string;
  promptVersion: string;
}

export interface ASKGTextDeltaEvent extends TurnEvent<"text-delta"> {
  delta: string;
}

export interface ASKGToolCallEvent extends CallEvent<"call"> {
  name: string;
  args: JsonObject;
  preview: Json;
  requiresConfirmation: boolean;
  writeTier: WriteTier;
  expiresAt: string;
  timeoutMs: number;
}

export type ASKGToolResultAckEvent = CallEvent<"result-ack">;

export interface ASKGToolExecutedEvent extends CallEvent<"executed"> {
  source: ToolManifestSource;
  name: string;
  status: ToolResultStatus;
  summary: ToolExecutionSummary;
}

export type ASKGErrorCode =
  | "internal"
  | "rate_limited"
  | "daily_turn_cap"
  | "tool_budget_exhausted"
  | `model_${"unavailable" | "usage_limit"}`
  | `turn_${"timeout" | "already_recorded"}`;

export interface ASKGErrorEvent extends Omit<TurnEvent<"error">, "turnId"> {
  code: ASKGErrorCode;
  message: string;
  retryable: boolean;
  retryAfterMs?: number;
  turnId?: string;
}

type TokenCounts = { [Kind in "input" | "output" | "total" as `${Kind}Tokens`]?: number };

export type ASKGUsageEvent = TurnEvent<"usage"> & TokenCounts & { estimated: boolean };

export type ASKGDoneReason = "complete" | Extract<ToolResultStatus, "error" | "timeout" | "cancelled">;

export interface ASKGDoneEvent extends TurnEvent<"done"> {
  reason: ASKGDoneReason;
}

type ToolEvent = ASKGToolCallEvent | ASKGToolResultAckEvent | ASKGToolExecutedEvent;

export type ASKGSseEvent =
  | ASKGSessionEvent
  | ASKGTextDeltaEvent
  | ToolEvent
  | ASKGUsageEvent
  | ASKGErrorEvent
  | ASKGDoneEvent;
