// One scripted turn. It outlives its streams, and keeps each event for the next reader.
import { EventEmitter, once } from "node:events";
import type {
  ASKGDoneReason,
  ASKGSseEvent,
  ClientToolManifest,
  ToolResultPayload,
} from "../../generated/typescript/askg/index.js";

export const MODEL = { model: "scripted", promptVersion: "1" };

type Unnumbered<Event> = Event extends unknown ? Omit<Event, "seq" | "turnId"> : never;

export class Turn {
  private readonly events: ASKGSseEvent[] = [];
  private readonly changes = new EventEmitter();
  private call?: { id: string; tool: ClientToolManifest; answered: boolean };

  constructor(readonly id: string) {}

  start(sessionId: string, input: string, tool: ClientToolManifest | undefined): void {
    this.emit({ type: "session", sessionId, ...MODEL });
    if (!tool) return this.finish("complete");
    const symbol = input.match(/(\w+)\W*$/)?.[1] ?? "";
    this.call = { id: `${this.id}-call`, tool, answered: false };
    this.emit({ type: "text-delta", delta: `Checking ${symbol}. ` });
    this.emit({
      type: "tool-call",
      toolCallId: this.call.id,
      name: tool.name,
      args: { symbol },
      writeTier: tool.writeTier,
      requiresConfirmation: tool.confirm === "always",
      preview: null,
      timeoutMs: tool.timeoutMs,
      expiresAt: new Date(Date.now() + tool.timeoutMs).toISOString(),
    });
    setTimeout(() => this.finish("timeout"), tool.timeoutMs);
  }

  /** Go on with the client's result. Returns the HTTP status to answer with. */
  take({ toolCallId, status, result, elapsedMs, truncated }: ToolResultPayload): number {
    if (this.call?.id !== toolCallId) return 404;
    if (this.call.answered) return 409;
    if (this.over) return 410;
    this.call.answered = true;
    const { name, source } = this.call.tool;
    const summary = { elapsedMs, truncated };
    this.emit({ type: "tool-result-ack", toolCallId });
    this.emit({ type: "tool-executed", toolCallId, name, source, status, summary });
    const words = status === "ok" ? ["It is at ", `${JSON.stringify(result)}.`] : ["No price."];
    for (const delta of words) this.emit({ type: "text-delta", delta });
    this.finish("complete");
    return 202;
  }

  finish(reason: ASKGDoneReason): void {
    if (!this.over) this.emit({ type: "done", reason });
  }

  /** The events after `seq`, past and future. */
  async *after(seq: number): AsyncGenerator<ASKGSseEvent> {
    for (;;) {
      const event = this.events[seq];
      if (event) {
        seq = event.seq;
        yield event;
      } else if (this.over) return;
      else await once(this.changes, "event");
    }
  }

  private get over(): boolean {
    return this.events.at(-1)?.type === "done";
  }

  private emit(event: Unnumbered<ASKGSseEvent>): void {
    this.events.push({ ...event, turnId: this.id, seq: this.events.length + 1 });
    this.changes.emit("event");
  }
}
