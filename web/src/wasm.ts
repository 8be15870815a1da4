// The other side of bindings/wasm.

interface Exports {
  memory: WebAssembly.Memory;
  input(length: number): number;
  obey(isStopped: boolean): void;
  stop(): void;
  take_book(): void;
  view(): void;
}

export interface Wasm {
  exports: Exports;
  /** Sets the input of the next call. */
  give(input: string | Uint8Array): void;
}

export async function download(file: string): Promise<ArrayBuffer> {
  const response = await fetch(file);
  if (!response.ok) throw new Error(`${file} gave the status ${response.status}`);
  return response.arrayBuffer();
}

export function causeOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** `pause` is called now and then during a search. */
export async function load(onLine: (line: string) => void, pause: WebAssembly.ImportValue = () => {}): Promise<Wasm> {
  const decoder = new TextDecoder();
  const write = (start: number, length: number): void => {
    const text = decoder.decode(new Uint8Array(exports.memory.buffer, start >>> 0, length));
    for (const line of text.trimEnd().split("\n")) onLine(line);
  };
  const host = { now: (): number => performance.now(), pause, write };
  const { instance } = await WebAssembly.instantiate(await download("fourline.wasm"), { host });
  const exports = instance.exports as unknown as Exports;
  const give = (input: string | Uint8Array): void => {
    const bytes = typeof input === "string" ? new TextEncoder().encode(input) : input;
    const start = exports.input(bytes.length) >>> 0;
    new Uint8Array(exports.memory.buffer, start, bytes.length).set(bytes);
  };
  return { exports, give };
}
