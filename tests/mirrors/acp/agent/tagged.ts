/** A union with one arm for each key of `Arms`, which becomes that arm's `kind`. */
export type ByKind<Arms> = { [Kind in keyof Arms]: { kind: Kind } & Arms[Kind] }[keyof Arms];
