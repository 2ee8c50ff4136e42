// A pane as the program holds it. Only some of this reaches the wire.

export const SHAPES = ["rows", "series", "snapshot", "bundle"] as const;

type WithLimits<T> = T & { minimum?: number; maximum?: number };

export interface Pane {
  argument: WithLimits<{
    kind: "none" | "free-text" | "ticker" | "tickers" | "symbol-list";
    optional?: boolean;
    description?: string;
    placeholder?: string;
  }>;
  options: PaneOption[];
  columns: PaneColumn[];
  load(signal: AbortSignal): Promise<unknown>;
}

export type PaneOption = WithLimits<{
  key: string;
  aliases?: string[];
  description: string;
  type: "boolean" | "integer" | "string" | "enum";
  values?: Array<{ value: string; aliases?: string[] }>;
  defaultValue?: boolean | number | string;
  remembered: Map<string, unknown>;
}>;

export interface PaneColumn {
  key: string;
  header: string;
  description?: string;
  width?: number;
  align?: "left" | "center" | "right";
  draw(value: unknown): string;
}
