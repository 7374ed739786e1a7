// The tool's definition. It is sent with every request, so each word has to earn its place.

import { PublishedRequest, UNPUBLISHED_ARGUMENTS } from "../protocol/requests.ts";

const DESCRIPTION = `Persistent terminals. start runs command (default: a shell; name sets id). start and stdin type data (\\r=Enter; batch many lines), then keys ("Down*2 C-c"), and return what's new once input is wanted, on exit or at regex until; timeout 10s. Never sleep or filter: errors and odd lines always show; "alike" and "as before" gaps hide no news.
stream: unread log; with timeout, awaits a watcher's next run (no id: any session's news). lines: last N. grep, from: look back. stdout: screen.
N| changed row, «» highlight. More: start "terseterm help".`;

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
