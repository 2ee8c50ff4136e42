// A stand-in for your server's own types. `wirepact drift` compares it with the schema.

/** The version that both sides must speak. */
export const PROTOCOL_VERSION = 1;

/** Who wrote a message. */
export type Role = "user" | "assistant";

export interface Message {
  type: "message";
  role: Role;
  text: string;
  replyTo?: string;
}

export interface Done {
  type: "done";
  messageCount: number;
}

/** What the server sends. */
export type ServerEvent = Message | Done;
