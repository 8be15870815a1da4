// The build puts such a file into the script.
declare module "*.deflated" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
