// What the guards share: Ajv, made to judge a value as the Python codecs do.

import { _, Ajv2020, Name } from "ajv/dist/2020.js";
import type {
  AnySchema,
  CodeKeywordDefinition,
  ErrorObject,
  JSONType,
  KeywordCxt,
  ValidateFunction,
} from "ajv/dist/2020.js";

const MAX_DEPTH = 200;
const LONGEST_EXCERPT = 60;

type Step = string | number;
type Members = { [key: string]: unknown };
type Test = (value: unknown) => boolean;

/** A value that does not fit its type. */
export class ContractError extends Error {
  /** The keys and indexes that lead to the fault. */
  readonly location: readonly Step[];
  /** The same place as text, such as `$.tools[0].name`. */
  readonly path: string;
  readonly expected: string;
  readonly found: string;

  constructor(location: readonly Step[], expected: string, found: string) {
    const path = `$${location.map(stepText).join("")}`;
    super(`${path}: expected ${expected}, found ${found}`);
    this.name = "ContractError";
    this.location = location;
    this.path = path;
    this.expected = expected;
    this.found = found;
  }
}

/** Sends a value to one arm of a union: by the value of `tag`, or else by its kind. */
interface Dispatch {
  tag?: string;
  cases: [choices: unknown[], schema: AnySchema][];
  otherwise?: AnySchema;
}

interface Arm {
  schema: AnySchema;
  validate?: ValidateFunction;
}

interface Fault {
  location: Step[];
  expected: string;
  found: string;
}

/** Judges values by the schema of each named type, which it compiles on first use. */
export class Guards {
  private readonly schemas: ReadonlyMap<string, string>;
  private ajv: Ajv2020 | undefined;
  private readonly validators = new Map<string, ValidateFunction>();
  private readonly tests = new Map<string, Test>();
  // The verdicts of one call, without which nested alternatives take exponential time.
  private readonly verdicts = new Map<string, Map<unknown, boolean>>();

  constructor(schemas: ReadonlyMap<string, string>) {
    this.schemas = schemas;
  }

  accepts(name: string, value: unknown): boolean {
    try {
      return !nonJsonPart(value, 0) && this.test(name)(value);
    } finally {
      if (this.verdicts.size) this.verdicts.clear();
    }
  }

  parse<T>(name: string, value: unknown): T {
    if (this.accepts(name, value)) return value as T;
    try {
      const fault = nonJsonPart(value, 0) ?? this.fault(this.validator(name), value);
      throw new ContractError(fault.location, fault.expected, fault.found);
    } finally {
      this.verdicts.clear();
    }
  }

  private validator(name: string): ValidateFunction {
    return cached(this.validators, name, () => this.compile(JSON.parse(this.schemas.get(name)!)));
  }

  private test(name: string): Test {
    return cached(this.tests, name, (): Test => {
      const validate = this.validator(name);
      if (!/"(anyOf|oneOf|allOf|if|not|contains)"/.test(this.schemas.get(name)!)) return validate;
      return (value) => {
        const known = cached(this.verdicts, name, () => new Map<unknown, boolean>());
        return cached(known, value, () => validate(value));
      };
    });
  }

  private compile(schema: AnySchema): ValidateFunction {
    if (!this.ajv) {
      this.ajv = exactAjv();
      // Unlike `$ref`, this compiles no type that the value does not reach.
      defineKeyword(this.ajv, "x-type", [], (name: string) => {
        let test: Test | undefined;
        return (value) => (test ??= this.test(name))(value);
      });
      defineKeyword(this.ajv, "x-dispatch", [], (dispatch: Dispatch) => {
        const choose = this.chooser(dispatch);
        return (value) => choose(value)?.(value) ?? false;
      });
    }
    return this.ajv.compile(schema);
  }

  private chooser(dispatch: Dispatch): (value: unknown) => ValidateFunction | undefined {
    const { tag, cases, otherwise } = dispatch;
    const rest: Arm | undefined = otherwise === undefined ? undefined : { schema: otherwise };
    const arms = new Map<unknown, Arm>();
    // A string, the usual tag, is its own key. JSON text in a map apart serves the rest.
    const others = new Map<unknown, Arm>();
    for (const [choices, schema] of cases) {
      for (const choice of choices) {
        if (typeof choice === "string") arms.set(choice, { schema });
        else others.set(canonical(choice), { schema });
      }
    }
    return (value) => {
      const kind = kindOf(value);
      if (tag !== undefined && kind !== "object") return undefined;
      const choice = tag === undefined ? kind : member(value, tag);
      const arm =
        (typeof choice === "string" ? arms.get(choice) : others.get(canonical(choice))) ?? rest;
      return arm && (arm.validate ??= this.compile(arm.schema));
    };
  }

  /** Follows a refusal down to the keyword that caused it. */
  private fault(validate: ValidateFunction, value: unknown): Fault {
    validate(value);
    // Any errors before the last are those of alternatives that were tried in vain.
    const error = validate.errors![validate.errors!.length - 1]!;
    const inner =
      error.keyword === "x-type"
        ? this.validator(error.schema as string)
        : error.keyword === "x-dispatch" && this.chooser(error.schema as Dispatch)(error.data);
    const fault = inner ? this.fault(inner, error.data) : faultOf(error);
    fault.location.unshift(...stepsOf(error.instancePath, value));
    return fault;
  }
}

function exactAjv(): Ajv2020 {
  const ajv = new Ajv2020({
    ownProperties: true,
    verbose: true,
    messages: false,
    meta: false,
    strict: false,
    validateFormats: false,
    validateSchema: false,
  });
  // Ajv's own equality trips over keys such as `valueOf`, and it divides in binary.
  defineKeyword(ajv, "const", [], (only: unknown) => isAmong([only]));
  defineKeyword(ajv, "enum", [], isAmong);
  defineKeyword(ajv, "uniqueItems", ["array"], (unique: boolean) => (value) => {
    const items = value as unknown[];
    return !unique || new Set(items.map(canonical)).size === items.length;
  });
  defineKeyword(ajv, "multipleOf", ["number"], (divisor: number) => (value) => {
    return isMultiple(value as number, divisor);
  });
  defineKeyword(ajv, "x-max-bytes", [], (limit: number) => (value) => sizeOf(value) <= limit);
  defineKeyword(ajv, "x-unsupported", [], (what: string) => () => {
    throw new Error(`The guards cannot check ${what}. State this type without one of them.`);
  });
  // Where the value decides what was evaluated, Ajv misreads "all" and "none".
  prepareKeyword(ajv, "unevaluatedItems", ({ gen, it }) => {
    if (it.items instanceof Name) {
      it.items = gen.const("evaluated", _`${it.items} === true ? Infinity : ${it.items} || 0`);
    }
  });
  prepareKeyword(ajv, "patternProperties", ({ gen, it }) => {
    if (it.props instanceof Name) gen.assign(it.props, _`${it.props} || Object.create(null)`);
  });
  return ajv;
}

function prepareKeyword(ajv: Ajv2020, keyword: string, step: (context: KeywordCxt) => void): void {
  const definition = ajv.getKeyword(keyword) as CodeKeywordDefinition;
  const { code } = definition;
  definition.code = (context) => {
    step(context);
    code(context);
  };
}

function defineKeyword<S>(
  ajv: Ajv2020,
  keyword: string,
  type: JSONType[],
  testFor: (schema: S) => Test,
): void {
  ajv.removeKeyword(keyword).addKeyword({
    keyword,
    type,
    code(context) {
      const test = context.gen.scopeValue("keyword", { ref: testFor(context.schema) });
      context.pass(_`${test}(${context.data})`);
    },
  });
}

function cached<K, V>(map: Map<K, V>, key: K, make: () => V): V {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}

function kindOf(value: unknown): string {
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

function member(value: unknown, key: string): unknown {
  return Object.prototype.hasOwnProperty.call(value, key) ? (value as Members)[key] : undefined;
}

/** The first part of the value that JSON cannot carry as it is. */
function nonJsonPart(value: unknown, depth: number): Fault | undefined {
  if (typeof value === "string" || typeof value === "boolean" || value === null) return undefined;
  if (Number.isFinite(value)) return undefined;
  const isArray = Array.isArray(value);
  if (!isArray && !isPlainObject(value)) {
    return { location: [], expected: "a JSON value", found: describe(value) };
  }
  if (depth === MAX_DEPTH) {
    return { location: [], expected: `at most ${MAX_DEPTH} levels of nesting`, found: "more" };
  }
  for (const step of isArray ? value.keys() : Object.keys(value)) {
    const fault = nonJsonPart((value as Members)[step], depth + 1);
    if (fault) return { ...fault, location: [step, ...fault.location] };
  }
  return undefined;
}

function isPlainObject(value: unknown): value is Members {
  if (typeof value !== "object" || value === null) return false;
  // Each realm has an Object.prototype of its own, so go by its place in the chain.
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Text that is equal just where the values are equal as JSON. */
function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`;
  if (!isPlainObject(value)) return JSON.stringify(value);
  const members = Object.keys(value).map((key) => `${canonical(key)}:${canonical(value[key])}`);
  return `{${members.sort().join()}}`;
}

function isAmong(values: unknown[]): Test {
  const scalars = new Set(values);
  const texts = new Set(values.map(canonical));
  return (value) => scalars.has(value) || (typeof value === "object" && texts.has(canonical(value)));
}

/** Divides the numbers as they are written, so that 0.3 is a multiple of 0.1. */
function isMultiple(value: number, divisor: number): boolean {
  const [top, bottom] = [decimal(value), decimal(divisor)];
  const least = Math.min(top.exponent, bottom.exponent);
  const scaled = ({ digits, exponent }: typeof top) => BigInt(digits + "0".repeat(exponent - least));
  return !(scaled(top) % scaled(bottom));
}

function decimal(value: number): { digits: string; exponent: number } {
  const [mantissa = "", power] = Math.abs(value).toExponential().split("e");
  const digits = mantissa.replace(".", "");
  return { digits, exponent: Number(power) - digits.length + 1 };
}

/** The length of the value's compact JSON in UTF-8. */
function sizeOf(value: unknown): number {
  const text = JSON.stringify(value);
  let size = text.length;
  for (let index = text.search(/[^\0-\x7f]|$/); index < text.length; index++) {
    const unit = text.charCodeAt(index);
    // JSON.stringify escapes a lone surrogate, so each one here is half of four bytes.
    if (unit > 0x7f) size += unit < 0x800 || (unit >= 0xd800 && unit <= 0xdfff) ? 1 : 2;
  }
  return size;
}

const KIND_NAMES: { [kind: string]: string } = {
  array: "an array",
  boolean: "a boolean",
  integer: "an integer",
  null: "null",
  number: "a number",
  object: "an object",
  string: "a string",
};

// What each keyword expects. `%` stands for its value.
const EXPECTATIONS: { [keyword: string]: string } = {
  "false schema": "no value",
  anyOf: "a value that fits one of the alternatives",
  const: "%",
  contains: "an array with the items that `contains` asks for",
  exclusiveMaximum: "a number below %",
  exclusiveMinimum: "a number above %",
  items: "no more items",
  maximum: "at most %",
  maxItems: "at most % items",
  maxLength: "at most % characters",
  maxProperties: "at most % keys",
  minimum: "at least %",
  minItems: "at least % items",
  minLength: "at least % characters",
  minProperties: "at least % keys",
  multipleOf: "a multiple of %",
  not: "a value that `not` does not rule out",
  oneOf: "a value that fits exactly one of the alternatives",
  pattern: "a string that matches %",
  uniqueItems: "items that all differ",
};

function faultOf({ keyword, schema, params, data }: ErrorObject): Fault {
  const at = (location: Step[], expected: string, value: unknown): Fault => ({
    location,
    expected,
    found: value === undefined ? "nothing" : describe(value),
  });
  const kinds = (names: unknown[]) => names.map((name) => KIND_NAMES[name as string]).join(" or ");
  const oneOf = (values: unknown[]) => (values.length > 1 ? "one of " : "") + listed(values);
  const missing: string | undefined = params["missingProperty"];
  const unwanted: string | undefined =
    params["additionalProperty"] ?? params["unevaluatedProperty"] ?? params["propertyName"];
  if (missing !== undefined) return at([missing], "this required key", undefined);
  if (unwanted !== undefined) return at([unwanted], "no such key", member(data, unwanted));
  if (keyword === "type") return at([], kinds([schema].flat()), data);
  if (keyword === "enum") return at([], oneOf(schema as unknown[]), data);
  if (keyword === "x-dispatch") {
    const { tag, cases } = schema as Dispatch;
    const choices = cases.flatMap(([each]) => each);
    if (tag === undefined) return at([], kinds(choices), data);
    if (!isPlainObject(data)) return at([], "an object", data);
    return at([tag], oneOf(choices), member(data, tag));
  }
  if (keyword === "x-max-bytes") {
    return { ...at([], `at most ${schema} bytes as JSON`, data), found: `${sizeOf(data)} bytes` };
  }
  const expected = EXPECTATIONS[keyword] ?? `a value that \`${keyword}\` accepts`;
  return at([], expected.replace("%", () => JSON.stringify(schema)), data);
}

function listed(values: unknown[]): string {
  const shown = values.slice(0, 10).map((each) => JSON.stringify(each));
  return shown.join(", ") + (values.length > shown.length ? ", ..." : "");
}

function describe(value: unknown): string {
  if (Array.isArray(value)) return `an array of length ${value.length}`;
  if (isPlainObject(value)) return "an object";
  if (typeof value === "string") {
    const more = value.length > LONGEST_EXCERPT ? "..." : "";
    return JSON.stringify(value.slice(0, LONGEST_EXCERPT)) + more;
  }
  if (typeof value === "object" && value !== null) return "an instance of a class";
  return /^(function|symbol|bigint)$/.test(typeof value) ? `a ${typeof value}` : String(value);
}

/** Ajv's JSON Pointer as keys and indexes, which only the value can tell apart. */
function stepsOf(pointer: string, value: unknown): Step[] {
  return pointer.split("/").slice(1).map((token) => {
    const key = token.replace(/~1/g, "/").replace(/~0/g, "~");
    const step = Array.isArray(value) ? Number(key) : key;
    value = member(value, key);
    return step;
  });
}

function stepText(step: Step): string {
  const isPlain = typeof step === "string" && /^[\p{XID_Start}_]\p{XID_Continue}*$/u.test(step);
  return isPlain ? `.${step}` : `[${JSON.stringify(step)}]`;
}
