type Scalar = string | number | boolean | null;

export type Json = Scalar | readonly Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json;
}

export type SchemaTypeName = "null" | "boolean" | "integer" | "number" | "string" | "array" | "object";

type SizeKeyword = `${"min" | "max"}${Capitalize<"length" | "items">}`;

export type InputSchema = { [Keyword in SizeKeyword]?: number } & {
  description?: string;
  type?: SchemaTypeName | readonly SchemaTypeName[];
  enum?: readonly Scalar[];
  minimum?: number;
  maximum?: number;
  items?: InputSchema;
  properties?: Record<string, InputSchema>;
  required?: readonly string[];
  additionalProperties?: boolean;
};
