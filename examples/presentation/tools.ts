// Scripted tools that between them write every card, one call a line.
import type {
  ContentBlock,
  ToolCallView,
  ToolResultView,
} from "../../generated/typescript/presentation/index.js";

/** `text` is what the model gets. An interface falls back to it. */
function ran(call: ToolCallView, text: string, result?: ToolResultView): void {
  const raw: ContentBlock[] = [{ type: "text", text }];
  console.log(JSON.stringify({ call, result, raw }));
}

const path = "/project/src/net.py";
const line = "retries = 1";

ran({ card: "generic", kind: "search", title: "Find *.py" }, "src/net.py", {
  card: "search",
  shape: "paths",
  paths: ["src/net.py"],
  truncated: false,
  total: 1,
});

ran({ card: "generic", kind: "search", title: "Search", rawInput: "retries" }, `2:${line}`, {
  card: "search",
  shape: "matches",
  files: [{ path: "src/net.py", matches: [{ lineNumber: 2, line }] }],
  truncated: true,
  total: 4,
});

ran({ card: "generic", kind: "read", title: "Read", locations: [{ path, line: 2 }] }, `<${line}>`, {
  card: "read",
  title: "Read net.py",
  path,
  offset: 2,
  lines: [{ number: 2, text: line }],
  totalLines: 40,
  lang: "py",
  content: [{ type: "text", text: line }],
});

const url = "https://example.org/retries";

ran({ card: "generic", kind: "search", title: "How many retries?" }, `See ${url}`, {
  card: "web",
  kind: "search",
  answer: "Three is usual.",
  sources: [{ url, title: "On retries", snippet: "Back off between tries." }],
  truncated: false,
});

ran({ card: "generic", kind: "fetch", title: "Fetch", rawInput: { url } }, "# On retries", {
  card: "web",
  kind: "fetch",
  url,
  statusCode: 200,
  truncated: true,
});

const diffs = [{ path: "src/net.py", oldText: line, newText: "retries = 3" }];

ran({ card: "diff", title: "Edit net.py", diffs }, "Edited.", { card: "diff", diffs });

const output = "\x1b[32m3 passed\x1b[0m\n";

ran({ card: "terminal", title: "pytest", description: "Run the tests", cwd: "src" }, output, {
  card: "terminal",
  output,
  exitCode: 0,
});

ran({ card: "generic", title: "Save a note" }, '{"saved":1}', {
  card: "generic",
  content: [{ type: "text", text: "Saved one note." }],
});

ran({ card: "generic", title: "Ping" }, "pong");
