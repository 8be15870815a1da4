// Checks of arguments. WebAssembly would turn 1.5, "3" or 2 ** 32 into some move, and a misspelt option would do nothing.

export type Check = (name: string, value: unknown) => void;

function shown(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 60));
  if (Array.isArray(value)) return "an array";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

export function refuse(name: string, expected: string, value: unknown, kind = TypeError): never {
  throw new kind(`${name} must be ${expected}, not ${shown(value)}`);
}

export function ofType(type: "string" | "boolean" | "function" | "number"): Check {
  return (name, value) => typeof value === type || refuse(name, `a ${type}`, value);
}

export function oneOf(...allowed: (string | number)[]): Check {
  const expected = `one of ${allowed.map(shown).join(", ")}`;
  return (name, value) => allowed.includes(value as string) || refuse(name, expected, value, RangeError);
}

function inRange(least: number, most: number, kind: string, isOfKind: (value: number) => boolean): Check {
  const expected = `${kind} from ${least} to ${most}`;
  return (name, value) => {
    if (typeof value !== "number") refuse(name, expected, value);
    if (!isOfKind(value) || value < least || value > most) refuse(name, expected, value, RangeError);
  };
}

export function wholeNumber(least: number, most: number): Check {
  return inRange(least, most, "a whole number", Number.isInteger);
}

export const milliseconds: Check = inRange(0, 2 ** 31, "a number of milliseconds", Number.isFinite);

/** No board has more than 16 columns. Whether this one has the column is for the rules to say. */
export const move: Check = wholeNumber(0, 15);

export const moves: Check = (name, value) => {
  if (!Array.isArray(value)) refuse(name, "an array of moves", value);
  for (const one of value) move("a move", one);
};

export const names: Check = (name, value) =>
  (Array.isArray(value) && value.length === 2 && value.every((one) => typeof one === "string")) ||
  refuse(name, "two strings", value);

export const seed: Check = wholeNumber(0, Number.MAX_SAFE_INTEGER);

export const signal: Check = (name, value) =>
  typeof (value as AbortSignal | null)?.throwIfAborted === "function" || refuse(name, "an AbortSignal", value);

/** A check for each option, so that none can be forgotten. */
export type Checks<Options> = Record<keyof Options, Check>;

export function checkOptions<Options extends object>(options: Options, checks: Checks<Options>): void {
  if (Object.prototype.toString.call(options) !== "[object Object]") refuse("the options", "a plain object", options);
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(checks, name)) {
      throw new TypeError(`there is no option ${shown(name)} here; there are ${Object.keys(checks).join(", ")}`);
    }
    if (value !== undefined) checks[name as keyof Options](name, value);
  }
}

/** The length of each of a board's rows, which must be the same. */
export function widthOfRows(rows: readonly ArrayLike<unknown>[]): number {
  const width = Array.isArray(rows) ? rows[0]?.length : undefined;
  if (width === undefined || rows.some((row) => row?.length !== width)) refuse("the cells", "rows of one length", rows);
  return width;
}
