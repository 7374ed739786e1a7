// The tool's definition. It is sent with every request, so each word has to earn its place.

import { PublishedRequest, UNPUBLISHED_ARGUMENTS } from "../protocol/requests.ts";

const DESCRIPTION = `Persistent terminals. start runs command (default: shell; name sets id). start/stdin type data (\\r=Enter; batch lines, each awaits its prompt), then keys (Down*2 C-c), returning what's new once input is wanted, a server listens, on exit or regex until; timeout 10s. Never sleep. start with id also awaits that session (edit, see its rerun).
stream: unread log; timeout awaits a next run (no id: any session). lines: last N; grep; from. stdout: screen. stop (no id: all).
Gaps "alike"/"as before" hide no news. N| changed row, «» highlight. More: terseterm help`;

interface Shape {
  type: string;
  wrapped?: Shape;
  options?: readonly Shape[];
}

/** Flat and plainly typed: model APIs reject unions and `additionalProperties`, and clients fill in a `minimum`. */
function flatSchema() {
  const actions = PublishedRequest.options.map((option) => option.entries.action.literal);
  const properties: Record<string, object> = { action: { type: "string", enum: actions } };
  for (const option of PublishedRequest.options) {
    for (const [name, shape] of Object.entries<Shape>(option.entries)) {
      const inner = shape.wrapped ?? shape;
      if (!UNPUBLISHED_ARGUMENTS.includes(name)) properties[name] ??= { type: (inner.options?.[0] ?? inner).type };
    }
  }
  return { type: "object" as const, properties, required: ["action"] };
}

export const TOOL = { name: "terminal", description: DESCRIPTION, inputSchema: flatSchema() };
