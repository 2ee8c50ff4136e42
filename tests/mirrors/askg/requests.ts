import type { Json } from "./lib/json.js";
import type { ClientToolManifest, ToolManifest } from "./tools.js";

export const ASKG_PROTOCOL_VERSION = 1;

interface Versioned {
  protocolVersion: typeof ASKG_PROTOCOL_VERSION;
}

export interface ASKGClientDescriptor {
  version: string;
  kind: "web" | "desktop" | "tui";
}

export type ASKGClientKind = ASKGClientDescriptor["kind"];

export type ASKGSessionContext = Partial<{
  paneId: string;
  symbol: string;
  query: string;
  layout: Json;
}>;

export interface ASKGSessionStartRequest extends Versioned {
  client: ASKGClientDescriptor;
  manifestHash: string;
  tools: readonly ClientToolManifest[];
  context: ASKGSessionContext;
}

type Quota = "requestsPerMinute" | "turnsPerDay" | "turnsRemainingToday" | "maxToolCallsPerTurn";
type Deadline = `${"turnWallClock" | "clientToolTimeout"}Ms`;

export type ASKGLimits = Record<Quota | Deadline, number>;

export type ASKGRejectedTool = Record<"name" | "reason", string>;

export interface ASKGSessionStartResponse extends Versioned {
  sessionId: string;
  expiresAt: string;
  tier: string;
  limits: ASKGLimits;
  model: string;
  promptVersion: string;
  manifestHash: string;
  acceptedTools: readonly string[];
  rejectedTools: readonly ASKGRejectedTool[];
  serverTools: readonly ToolManifest[];
}

interface Said {
  role: "assistant" | "user";
  text: string;
}

export interface ASKGTurnRequest extends Partial<Versioned> {
  turnId: string;
  input: string;
  context?: ASKGSessionContext;
  conversationId?: string;
  history?: readonly Said[];
}
