// A scripted model on loopback.

import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { APIS } from "./apis.js";

/** Every prompt of the tests starts so, which tells it from the text that clients write in the user's name. */
const PROMPT = /^\W*kindly/;

/**
 * `script` gets each request of the agent's main conversation, as `{ prompt, results, tools, raw }`: the last thing
 * that the user said, and what tools have returned since. It gives `{ name, args }` to call a tool, a text, or an
 * async iterable of pieces of text.
 */
export async function scriptedModel(script) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const raw = await text(request).catch(() => "");
    const api = APIS.find(({ path }) => path.test(request.url));
    if (!api || !raw) return void response.writeHead(404).end("{}");
    const { tools, turns } = api.read(JSON.parse(raw));
    const promptAt = turns.findLastIndex(({ user }) => PROMPT.test(user ?? ""));
    // Clients also ask for titles and the like, with no tools or in words of their own.
    let answer = "Title";
    if (tools.length > 0 && promptAt >= 0) {
      const results = turns.slice(promptAt).flatMap(({ result }) => result ?? []);
      requests.push({ prompt: turns[promptAt].user, results, tools, raw });
      answer = await script(requests.at(-1));
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for await (const event of answer.name
      ? api.call(answer)
      : api.text(typeof answer === "string" ? [answer] : answer)) {
      const data = typeof event === "string" ? event : JSON.stringify(event);
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${data}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
