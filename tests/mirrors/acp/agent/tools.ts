import type { ByKind } from "./tagged.js";

export type ToolCallView = ByKind<{
  terminal: { output: string; command?: string };
  diff: { before: string; after: string; path?: string };
  generic: { label: string };
}>;

export interface PendingCall<Input = unknown> {
  id: string;
  name: string;
  isDestructive: boolean;
  input: Input;
  queuedAt: Date;
}
