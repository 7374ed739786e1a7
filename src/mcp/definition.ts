// The tool's definition. It is sent with every request, so each word has to earn its place.

import { PublishedRequest, UNPUBLISHED_ARGUMENTS } from "../protocol/requests.ts";

const DESCRIPTION = `Persistent terminals for interactive or long-lived programs.
start \`command\` (default: a shell; \`name\` sets the id). stdin \`data\` (\\r=Enter), then \`keys\` ("Down*2 C-c"). Both return what's new once input is wanted or on exit; or wait for regex \`until\`; \`timeout\` 10s. Never sleep.
stream: unread log (timeout/until waits), or \`grep\`, last \`lines\`, \`from\` line. stdout: screen.
N| changed row, «» highlight.
More: start "terseterm help".`;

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
