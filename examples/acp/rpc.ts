// The agent's end of JSON-RPC on stdio. A method's name fixes its params and its result.
import { createInterface } from "node:readline";
import { ContractError } from "../../generated/typescript/acp/guards.js";
import type {
  NotificationName,
  Params,
  RequestName,
  Result,
} from "../../generated/typescript/acp/operations.js";

export const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;
export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;

export class RpcError extends Error {
  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

interface Frame {
  id?: string | number | null;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { code: number; message: string };
}

const handlers = new Map<string, (params: unknown) => unknown>();
const waiting = new Map<Frame["id"], (answer: Frame) => void>();
let lastId = 0;

export function serve<M extends RequestName<"client">>(
  method: M,
  parse: (value: unknown) => Params<M>,
  handler: (params: Params<M>) => Result<M> | Promise<Result<M>>,
): void {
  handlers.set(method, (params) => handler(parse(params)));
}

export function notify<M extends NotificationName<"agent">>(method: M, params: Params<M>): void {
  send({ method, params });
}

export async function call<M extends RequestName<"agent">>(
  method: M,
  params: Params<M>,
  parse: (value: unknown) => Result<M>,
): Promise<Result<M>> {
  const id = ++lastId;
  send({ id, method, params });
  const { result, error } = await new Promise<Frame>((resolve) => waiting.set(id, resolve));
  waiting.delete(id);
  if (error) throw new RpcError(error.code, error.message);
  return parse(result);
}

export function listen(): void {
  createInterface({ input: process.stdin }).on("line", receive);
}

async function receive(line: string): Promise<void> {
  let frame: Frame | null;
  try {
    frame = JSON.parse(line);
  } catch {
    return send({ id: null, error: { code: PARSE_ERROR, message: "This is not JSON." } });
  }
  const { id, method, params = {} } = frame ?? {};
  if (method === undefined) {
    if (frame && id !== undefined) return waiting.get(id)?.(frame);
    return send({ id: null, error: { code: INVALID_REQUEST, message: "This is not a frame." } });
  }
  const outcome = await run(method, params);
  if (id !== undefined) send({ id, ...outcome });
}

async function run(method: string, params: unknown): Promise<Frame> {
  try {
    const handler = handlers.get(method);
    if (!handler) throw new RpcError(METHOD_NOT_FOUND, `No method ${method}.`);
    return { result: await handler(params) };
  } catch (error) {
    const otherCode = error instanceof ContractError ? INVALID_PARAMS : INTERNAL_ERROR;
    const code = error instanceof RpcError ? error.code : otherCode;
    return { error: { code, message: String(error) } };
  }
}

function send(frame: Frame): void {
  process.stdout.write(JSON.stringify({ jsonrpc: "2.0", ...frame }) + "\n");
}
