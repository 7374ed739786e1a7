// Words a call for the timeline. Of what it typed, only what the program showed is kept, so no password can be there.

import { decodeEscapes } from "../input/escapes.ts";
import { parseKeys } from "../input/keys.ts";
import { plainly } from "../input/strokes.ts";
import { shorten } from "../protocol/errors.ts";
import { extended } from "../protocol/objects.ts";
import type { InputPart, Request } from "../protocol/requests.ts";
import type { Line } from "../protocol/runs.ts";

/** What a program printed since the call began. */
export interface Printed {
  /** The log, from the cursor's line on. */
  lines: Line[];
  /** Of a full-screen program: the text that it drew. */
  drawn?: string;
  /** Nothing has appeared behind the prompt that was typed at. */
  hidden: boolean;
}

export interface Worded {
  text: string;
  /** The log lines that hold the echo. */
  echoLines: number[];
  /** The texts that were left out. */
  unechoed: string[];
}

type Piece = string | { name: string };

export const NOT_SHOWN = "‹not shown›";
const CALL_CHARS = 2000;
/** More than are kept, and each is looked for in the whole of the output. */
const MOST_PIECES = 200;
/** A password may happen to be a word that the program prints next. */
const ASKS_SECRET = /(pass ?(word|phrase|code)|\bpin\b|token|secret|\bkey\b).*[:?][\s*•●]*$/i;
/** A full-screen program's commands, such as `q` and `dd`, have no echo. */
const COMMAND_CHARS = 2;
const NAMES: Record<string, string> = { "\r": "⏎", "\n": "⏎", "\t": "⇥", "\x1b": "‹Esc›", "\x7f": "⌫" };

export function wordCall(request: Request, printed: Printed): Worded {
  const { action: _, id: __, data, keys, parts, env, answers, ...rest } = request as Partial<Record<string, unknown>>;
  const worded: Worded = { text: "", echoLines: [], unechoed: [] };
  const isEchoed = echoFinder(printed, worded.echoLines);
  const pieces = piecesOf((parts as InputPart[] | undefined) ?? partsOf(data, keys));
  const typed = pieces.slice(0, MOST_PIECES).map((piece) => {
    if (typeof piece !== "string") return piece.name;
    if (isEchoed(piece.trim())) return piece;
    worded.unechoed.push(piece);
    return NOT_SHOWN;
  });
  const { command, ...others } = rest;
  const named = { env: env && Object.keys(env), answers: answers && Object.keys(answers) };
  const settings = Object.entries(extended(others, named)).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}: ${JSON.stringify(value)}`,
  );
  const input = typed.join("") + (pieces.length > MOST_PIECES ? "…" : "");
  const texts = [command, input, settings.join(", ")].flatMap((text) =>
    text ? shorten(String(text), CALL_CHARS) : [],
  );
  return { ...worded, text: texts.join("\n") };
}

function partsOf(data: unknown, keys: unknown): InputPart[] {
  const names = keys === undefined ? undefined : ([keys].flat() as string[]);
  return [...(typeof data === "string" ? [{ text: decodeEscapes(data) }] : []), ...(names ? [{ keys: names }] : [])];
}

/** Stretches of text, whether given as text or spelled in keys, and the named keys between them. */
function piecesOf(parts: InputPart[]): Piece[] {
  const pieces: Piece[] = [];
  for (const piece of parts.flatMap((part) =>
    "text" in part ? textPieces(part.text) : part.keys.flatMap(wordsOf).map(keyPiece),
  )) {
    const last = pieces.at(-1);
    if (typeof last === "string" && typeof piece === "string") pieces[pieces.length - 1] = last + piece;
    else if (piece) pieces.push(piece);
  }
  return pieces;
}

const wordsOf = (keys: string) => (keys.length === 1 ? keys : keys.split(/\s+/).filter(Boolean));

function textPieces(text: string): Piece[] {
  const nameOf = (char: string) => NAMES[char] ?? `‹C-${String.fromCharCode(char.charCodeAt(0) + 96)}›`;
  const split = text.split(/(\r\n|[\x00-\x1f\x7f])/, 2 * MOST_PIECES + 2);
  return split.map((piece, n) => (n % 2 ? { name: nameOf(piece.charAt(0)) } : piece));
}

/** A word that is no key may be a password in the wrong argument. */
function keyPiece(word: string): Piece {
  try {
    const bytes = parseKeys([word]).map(plainly).join("");
    return /^\P{Cc}+$/u.test(bytes) ? bytes : { name: bytes === "\r" ? "⏎" : `‹${word}›` };
  } catch {
    return word;
  }
}

/** Each echo is looked for after the last. */
function echoFinder({ lines, drawn, hidden }: Printed, echoLines: number[]): (text: string) => boolean {
  let from = 0;
  let secret = hidden;
  return (text) => {
    const wasSecret = secret;
    secret = false;
    if (wasSecret) return false;
    if (!text || (drawn !== undefined && text.length <= COMMAND_CHARS)) return true;
    // A shell may draw a suggestion or a second prompt behind a command.
    const holds = (line: string) => (text.includes(" ") ? line.includes(text) : line.endsWith(text));
    const at = lines.findIndex((line, n) => n >= from && (holds(line.text) || ASKS_SECRET.test(line.text.slice(-200))));
    const found = lines[at];
    if (!found) return drawn?.includes(text) ?? false;
    from = at + 1;
    if (holds(found.text)) echoLines.push(found.line);
    return holds(found.text);
  };
}
