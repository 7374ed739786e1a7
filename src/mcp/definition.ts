// The tool's definition. It is sent with every request, so each word has to earn its place.

import { PublishedRequest, UNPUBLISHED_ARGUMENTS } from "../protocol/requests.ts";

const DESCRIPTION = [
  "Persistent terminals. start runs command (default shell; name=id; no pager).",
  "start/stdin type data (\\r=Enter; each line awaits prompt), then keys (Down*2 C-c),",
  "return what's new at prompt, open port, exit, regex until or timeout (10s+).",
  "Trim: lines (last N), grep. start with id also awaits that session (edit, see rerun; pass cwd).",
  "Batch with extra args answers:{promptRegex:data} and then:[more calls, id inherited].",
  "stream: unread; timeout awaits more (no id: any). stdout: screen. stop (no id: all).",
  "alike/as before hide no news; from fetches. N| changed row, «» highlight. See terseterm help",
].join(" ");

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
