// The four model APIs, each as far as its client needs it: how to read a request, and how to stream an answer.
// `read` gives the names of the tools on offer and the conversation, as `{ user }` and `{ result }` texts in order.
// `text` and `call` yield the events of an answer; `pieces` is an async iterable of its text.

const textOf = (content) =>
  typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("");
let serial = 0;

const anthropic = {
  path: /\/v1\/messages(\?|$)/,
  read: ({ tools = [], messages }) => ({
    tools: tools.map(({ name }) => name),
    turns: messages
      .filter(({ role }) => role === "user")
      .flatMap(({ content }) => (typeof content === "string" ? [{ text: content }] : content))
      .map((part) => (part.type === "tool_result" ? { result: textOf(part.content) } : { user: part.text ?? "" })),
  }),
  async *message(block, deltas, stop_reason) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { id: `msg_${++serial}`, type: "message", role: "assistant", model: "mock", content: [], usage };
    yield { type: "message_start", message };
    yield { type: "content_block_start", index: 0, content_block: block };
    for await (const delta of deltas) yield { type: "content_block_delta", index: 0, delta };
    yield { type: "content_block_stop", index: 0 };
    yield { type: "message_delta", delta: { stop_reason }, usage };
    yield { type: "message_stop" };
  },
  text(pieces) {
    async function* deltas() {
      for await (const text of pieces) yield { type: "text_delta", text };
    }
    return this.message({ type: "text", text: "" }, deltas(), "end_turn");
  },
  call({ name, args }) {
    const block = { type: "tool_use", id: `toolu_${++serial}`, name, input: {} };
    return this.message(block, [{ type: "input_json_delta", partial_json: JSON.stringify(args) }], "tool_use");
  },
};

const responses = {
  path: /\/v1\/responses$/,
  read: ({ tools = [], input }) => ({
    tools: [...tools, ...input.flatMap((item) => item.tools ?? [])].map(({ name, type }) => name ?? type),
    turns: input.flatMap(({ type, role, content, output }) => {
      if (type?.endsWith("_call_output")) return [{ result: textOf(output) }];
      return role === "user" ? [{ user: textOf(content) }] : [];
    }),
  }),
  async *response(events) {
    const id = `resp_${++serial}`;
    yield { type: "response.created", response: { id } };
    yield* events;
    yield {
      type: "response.completed",
      response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } },
    };
  },
  text(pieces) {
    async function* events() {
      const item = { type: "message", role: "assistant", id: `msg_${++serial}`, content: [] };
      let text = "";
      yield { type: "response.output_item.added", item };
      for await (const delta of pieces) {
        text += delta;
        yield { type: "response.output_text.delta", delta };
      }
      yield { type: "response.output_item.done", item: { ...item, content: [{ type: "output_text", text }] } };
    }
    return this.response(events());
  },
  /** Codex has its model call tools from JavaScript. */
  call({ name, args }) {
    const input = `text(await tools.${name}(${JSON.stringify(args)}))`;
    const item = { type: "custom_tool_call", call_id: `call_${++serial}`, name: "exec", input };
    return this.response([{ type: "response.output_item.done", item }]);
  },
};

const gemini = {
  path: /:streamGenerateContent/,
  read: ({ tools = [], contents }) => ({
    tools: tools.flatMap((tool) => tool.functionDeclarations ?? []).map(({ name }) => name),
    turns: contents
      .filter(({ role }) => role === "user")
      .flatMap(({ parts }) => parts)
      .map(({ text = "", functionResponse }) =>
        functionResponse ? { result: Object.values(functionResponse.response).join("\n") } : { user: text },
      ),
  }),
  chunk: (part, finishReason) => ({ candidates: [{ content: { role: "model", parts: [part] }, finishReason }] }),
  async *text(pieces) {
    for await (const text of pieces) yield this.chunk({ text });
    yield this.chunk({ text: "" }, "STOP");
  },
  call(functionCall) {
    return [this.chunk({ functionCall }, "STOP")];
  },
};

const chat = {
  path: /\/v1\/chat\/completions$/,
  read: ({ tools = [], messages }) => ({
    tools: tools.map((tool) => tool.function.name),
    turns: messages.flatMap(({ role, content }) => {
      if (role === "tool") return [{ result: textOf(content) }];
      return role === "user" ? [{ user: textOf(content) }] : [];
    }),
  }),
  chunk: (delta, finish_reason = null) => ({ id: "chat", choices: [{ index: 0, delta, finish_reason }] }),
  async *text(pieces) {
    for await (const content of pieces) yield this.chunk({ content });
    yield* [this.chunk({}, "stop"), "[DONE]"];
  },
  call({ name, args }) {
    const call = {
      index: 0,
      id: `call_${++serial}`,
      type: "function",
      function: { name, arguments: JSON.stringify(args) },
    };
    return [this.chunk({ tool_calls: [call] }), this.chunk({}, "tool_calls"), "[DONE]"];
  },
};

export const APIS = [anthropic, responses, gemini, chat];
