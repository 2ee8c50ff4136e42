// Everything that the ASKG server sends or receives.
export type { Json as JsonValue } from "./lib/json.js";
export type * from "./events.js";
export * from "./requests.js";
export * from "./tools.js";
