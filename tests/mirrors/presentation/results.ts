import type { DiffCallView, GenericCallView } from "./calls.js";

interface Finished<Card> {
  readonly card: Card;
  readonly title?: string;
}

interface Capped {
  truncated: boolean;
}

type WithContent = Pick<GenericCallView, "content">;

export type GenericResultView = Finished<"generic"> & WithContent;

export type DiffResultView = Finished<"diff"> & Pick<DiffCallView, "diffs">;

export type TerminalResultView = Finished<"terminal"> &
  Partial<{ exitCode: number; signal: string; output: string }>;

export type ReadFileLine = { text: string; number: number };

export interface ReadResultView extends Finished<"read">, WithContent {
  path: string;
  lang?: string;
  totalLines: number;
  offset: number;
  lines: readonly ReadFileLine[];
}

interface Search<Shape> extends Finished<"search">, Capped {
  shape: Shape;
  total: number;
}

export interface SearchPathsResultView extends Search<"paths"> {
  paths: readonly string[];
}

export interface SearchMatchesResultView extends Search<"matches"> {
  files: Array<{ path: string; matches: Array<{ line: string; lineNumber: number }> }>;
}

export type SearchFileMatches = SearchMatchesResultView["files"][number];
export type SearchLineMatch = SearchFileMatches["matches"][number];

export type WebSource = { url: string } & {
  [Detail in "title" | "snippet" | "publishedAt"]?: string;
};

export interface WebSearchResultView extends Finished<"web">, Capped {
  kind: "search";
  answer?: string;
  sources: readonly WebSource[];
}

export interface WebFetchResultView extends Finished<"web">, Capped {
  kind: "fetch";
  statusCode: number;
  url: string;
}

export type ToolResultView =
  | DiffResultView
  | GenericResultView
  | ReadResultView
  | SearchMatchesResultView
  | SearchPathsResultView
  | TerminalResultView
  | WebFetchResultView
  | WebSearchResultView;

export type SearchResultView = Extract<ToolResultView, { card: "search" }>;
export type WebResultView = Extract<ToolResultView, { card: "web" }>;
