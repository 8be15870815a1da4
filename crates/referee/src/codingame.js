// Runs a CodinGame bot under Node, with the functions that the arena gives it. The bot's file is the argument.
const fs = require("node:fs");

let unread = "";
globalThis.readline = () => {
  const buffer = Buffer.alloc(4096);
  while (!unread.includes("\n")) {
    const count = fs.readSync(0, buffer);
    if (count === 0) process.exit();
    unread += buffer.toString("utf8", 0, count);
  }
  const end = unread.indexOf("\n");
  const line = unread.slice(0, end);
  unread = unread.slice(end + 1);
  return line;
};
globalThis.print = console.log;
globalThis.printErr = console.error;

require(process.argv[1]);
