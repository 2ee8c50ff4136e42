export const LONGEST_ID = 8;
export interface Order {
  id: string;
  total?: [number, string];
  note?: unknown;
  traceId?: string;
}
export type InternalState = number;
