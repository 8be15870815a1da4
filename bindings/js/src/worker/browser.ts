import { serve } from "./serve.js";

const listener = serve((message) => postMessage(message));
self.onmessage = ({ data }) => listener(data);
