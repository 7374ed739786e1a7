// What is known of each MCP client: whether a model reads its replies, how long it lets a call take, and its habits.

import { LIMITS } from "../protocol/limits.ts";

export interface ClientTraits {
  /** A model reads the replies, so `TERSETERM_CONDENSE=auto` condenses them. */
  agent: boolean;
  /** How long it was seen to let one call take. Absent: never measured. */
  callSeconds?: number;
  /** The same, for a call that it asked to be told the progress of. */
  callSecondsWithProgress?: number;
  /** It hides a tool's definition from the model, unless the tool carries this `_meta`. */
  loadAtOnce?: Record<string, unknown>;
  /** It cancels every call once it has the answer, so a late cancellation never means that a reply was lost. */
  cancelsAnswered?: boolean;
}

/** By the `clientInfo.name` of its `initialize` request. docs/clients.md says which versions were measured. */
const CLIENTS: [name: RegExp, traits: ClientTraits][] = [
  [/^claude-code$/, { agent: true, callSeconds: 700, loadAtOnce: { "anthropic/alwaysLoad": true } }],
  [/^codex-mcp-client$/, { agent: true, callSeconds: 300 }],
  [/^gemini-cli-mcp-client$/, { agent: true, callSeconds: 600 }],
  [/^opencode$/, { agent: true, callSeconds: 60, callSecondsWithProgress: 460, cancelsAnswered: true }],
  // Claude Desktop
  [/^claude-ai\b/, { agent: true }],
  [/^cursor\b/i, { agent: true }],
  [/^Visual[ -]Studio[ -]Code\b/, { agent: true }],
  [/^(cline|zed|goose|windsurf)\b/i, { agent: true }],
];

/** From the end of a wait until the client has the reply, on a busy machine. */
const REPLY_SECONDS = 5;

export function traitsOf(clientName: string | undefined): ClientTraits {
  return CLIENTS.find(([name]) => name.test(clientName ?? ""))?.[1] ?? { agent: false };
}

/** The longest wait whose reply still reaches this client. */
export function longestWaitSeconds(client: ClientTraits, withProgress: boolean): number {
  const allowed = (withProgress && client.callSecondsWithProgress) || client.callSeconds;
  return allowed ? allowed - REPLY_SECONDS : LIMITS.mcpWaitSeconds;
}
