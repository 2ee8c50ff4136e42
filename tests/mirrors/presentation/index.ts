// The cards that a tool can ask an interface to draw.
export type * from "./calls.js";
export type * from "./results.js";
