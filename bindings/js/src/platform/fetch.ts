export async function readBytes(address: URL | string): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`the server gave the status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}
