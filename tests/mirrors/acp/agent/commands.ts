export class Command {
  declare readonly hint?: string;
  declare readonly args?: { [key: string]: unknown };

  constructor(
    readonly name: string,
    readonly description: string,
    readonly run: (line: string) => Promise<void>,
  ) {}
}

/** The members of `T` that are not functions, and so can be sent. */
export type DataOf<T> = {
  [Key in keyof T as T[Key] extends (...parameters: never[]) => unknown ? never : Key]: T[Key];
};
