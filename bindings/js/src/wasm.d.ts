// The build puts such a file into the script.
declare module "*.deflated" {
  const base64: string;
  export default base64;
}
