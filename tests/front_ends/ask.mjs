// `node ask.mjs CLASS SETTINGS METHOD TEXT OPTIONS` prints the JavaScript package's answer. The objects are in JSON.

import { Analyzer, Engine } from "../../bindings/js/dist/node.js";

const [kind, settings, method, text, options] = process.argv.slice(2);
const asked = await { Analyzer, Engine }[kind].load(JSON.parse(settings));
console.log(JSON.stringify(await asked[method](text, JSON.parse(options))));
