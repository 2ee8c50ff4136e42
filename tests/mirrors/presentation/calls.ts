import type { ContentBlock } from "@llm/blocks";

export type ToolCallKind =
  | "delete"
  | "edit"
  | "execute"
  | "fetch"
  | "move"
  | "other"
  | "read"
  | "search";

export type FileLocation = { path: string; line?: number };

export type FileDiff = Pick<FileLocation, "path"> & {
  newText: string;
  oldText: null | string;
};

interface Pending<Card> {
  readonly card: Card;
  readonly title: string;
}

interface Followable {
  locations?: readonly FileLocation[];
}

export interface GenericCallView extends Pending<"generic">, Followable {
  content?: readonly ContentBlock[];
  kind?: ToolCallKind;
  rawInput?: unknown;
}

export interface DiffCallView extends Pending<"diff">, Followable {
  diffs: readonly FileDiff[];
}

export interface TerminalCallView extends Pending<"terminal"> {
  cwd?: string;
  description?: string;
}

export type ToolCallView = DiffCallView | GenericCallView | TerminalCallView;
