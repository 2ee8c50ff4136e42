// A small ASKG server on loopback. It prints its address, and serves until it is stopped.
//   --port N         the default is any free port
//   --drop-after N   cut each stream after N events, as a bad network would
//   --record FILE    write every exchange, for `wirepact validate`
import { writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { parseArgs } from "node:util";
import * as guards from "../../generated/typescript/askg/guards.js";
import {
  ASKG_PROTOCOL_VERSION,
  MAX_TOOL_RESULT_BYTES,
  type ClientToolManifest,
} from "../../generated/typescript/askg/index.js";
import { ROUTES, type RouteResult } from "../../generated/typescript/askg/operations.js";
import { MODEL, Turn } from "./turn.js";

const text = { type: "string" } as const;
const options = parseArgs({ options: { port: text, "drop-after": text, record: text } }).values;
const dropAfter = Number(options["drop-after"] ?? Infinity);

interface Reply {
  status: number;
  answer?: RouteResult<"startSession">;
  turn?: Turn;
}

const sessions = new Map<string, { tools: ClientToolManifest[]; turns: Map<string, Turn> }>();
const exchanges: object[] = [];

function startSession(body: Record<string, unknown>): Reply {
  if (body.protocolVersion !== ASKG_PROTOCOL_VERSION) return { status: 426 };
  const { tools, manifestHash } = guards.parseASKGSessionStartRequest(body);
  const sessionId = crypto.randomUUID();
  sessions.set(sessionId, { tools, turns: new Map() });
  const answer: RouteResult<"startSession"> = {
    protocolVersion: ASKG_PROTOCOL_VERSION,
    sessionId,
    manifestHash,
    serverTools: [],
    acceptedTools: tools.map((tool) => tool.name),
    rejectedTools: [],
    limits: {
      requestsPerMinute: 60,
      turnsPerDay: 100,
      turnsRemainingToday: 100,
      maxToolCallsPerTurn: 1,
      turnWallClockMs: 60_000,
      clientToolTimeoutMs: 30_000,
    },
    tier: "example",
    ...MODEL,
    expiresAt: new Date(Date.now() + 3_600_000).toISOString(),
  };
  return { status: 200, answer };
}

function route({ url = "", headers }: IncomingMessage, body: Record<string, unknown>): Reply {
  if (url === ROUTES.startSession.path) return startSession(body);
  const sessionId = url.split("/")[3] ?? "";
  const session = sessions.get(sessionId);
  if (!session) return { status: 404 };

  switch (url.replace(sessionId, "{sessionId}")) {
    case ROUTES.startTurn.path: {
      const { turnId, input } = guards.parseASKGTurnRequest(body);
      const running = session.turns.get(turnId);
      if (running) return { status: 200, turn: running };
      const turn = new Turn(turnId);
      session.turns.set(turnId, turn);
      turn.start(sessionId, input, session.tools[0]);
      return { status: 200, turn };
    }
    case ROUTES.postToolResult.path: {
      const size = Buffer.byteLength(JSON.stringify(body.result ?? null));
      if (size > MAX_TOOL_RESULT_BYTES) return { status: 413 };
      const result = guards.parseToolResultPayload(body);
      if (headers["idempotency-key"] !== result.toolCallId) return { status: 400 };
      return { status: session.turns.get(result.turnId)?.take(result) ?? 404 };
    }
    case ROUTES.cancelTurn.path:
      session.turns.get(guards.parseASKGCancelRequest(body).turnId)?.finish("cancelled");
      return { status: 202 };
    default:
      return { status: 404 };
  }
}

function saveExchanges(): void {
  if (!options.record) return;
  writeFileSync(options.record, exchanges.map((each) => JSON.stringify(each) + "\n").join(""));
}

async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const body = Object(await json(request));
  const { method, url: path, headers } = request;
  const { status, answer, turn } = route(request, body);
  const exchange = { method, path, headers, body, status, answer, stream: turn && "" };
  exchanges.push(exchange);
  saveExchanges();
  if (!turn) {
    response.writeHead(status, { "Content-Type": "application/json" });
    return void response.end(JSON.stringify(answer));
  }
  response.writeHead(status, { "Content-Type": "text/event-stream" });
  let sent = 0;
  for await (const event of turn.after(Number(headers["last-event-id"] ?? 0))) {
    const frame = `id: ${event.seq}\nevent: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
    exchange.stream += frame;
    saveExchanges();
    await new Promise((written) => response.write(frame + ": keep-alive\n\n", written));
    if (++sent >= dropAfter) return void response.destroy();
  }
  response.end();
}

const server = createServer((request, response) => {
  serve(request, response).catch((error: unknown) => {
    if (response.headersSent) return response.destroy();
    const clientsFault = error instanceof guards.ContractError || error instanceof SyntaxError;
    response.writeHead(clientsFault ? 400 : 500, { "Content-Type": "text/plain" });
    return response.end(String(error));
  });
});
server.listen(Number(options.port ?? 0), "127.0.0.1", () => {
  console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
});
