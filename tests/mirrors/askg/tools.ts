import type { InputSchema, Json, SchemaTypeName } from "./lib/json.js";
import type { Pane, PaneColumn, PaneOption, SHAPES } from "./lib/panes.js";
import type { ASKS_FIRST } from "./lib/policy.js";

export const TOOL_NAME_PATTERN = "^[a-z0-9][a-z0-9_.]{0,47}$";
export const MAX_TOOL_RESULT_BYTES = 262144;

export type WriteTier = keyof typeof ASKS_FIRST;

export type ClientToolManifestSource = "remote-op" | "headless";
export type ToolManifestSource = ClientToolManifestSource | "server";

export type ToolManifestShape = (typeof SHAPES)[number];
export type ToolManifestArgument = Pane["argument"];
export type ToolManifestArgumentKind = ToolManifestArgument["kind"];
export type ToolManifestOption = Omit<PaneOption, "remembered">;
export type ToolManifestOptionType = ToolManifestOption["type"];
export type ToolManifestOptionValue = NonNullable<PaneOption["values"]>[number];
export type ToolManifestColumn = Omit<PaneColumn, "draw">;

export type ToolInputSchema = InputSchema;
export type ToolInputSchemaType = SchemaTypeName;

export interface ToolManifest {
  source: ToolManifestSource;
  name: string;
  title: string;
  description: string;
  timeoutMs: number;
  writeTier: WriteTier;
  confirm: "always" | "never";
  inputSchema?: ToolInputSchema;
  shape?: ToolManifestShape;
  argument?: ToolManifestArgument;
  columns?: readonly ToolManifestColumn[];
  options?: readonly ToolManifestOption[];
}

export interface ClientToolManifest extends ToolManifest {
  source: ClientToolManifestSource;
}

export type ToolResultStatus = "ok" | "partial" | "error" | "timeout" | "denied" | "cancelled";

export interface ToolResultPayload {
  turnId: string;
  toolCallId: string;
  status: ToolResultStatus;
  elapsedMs: number;
  truncated: boolean;
  rowCount?: number;
  note?: string;
  result?: Json;
  rev?: string;
  undoToken?: string;
}

export type ToolExecutionSummary = Pick<
  ToolResultPayload,
  "elapsedMs" | "truncated" | "rowCount" | "note"
> & { sample?: Json };
