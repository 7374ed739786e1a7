// JSON with comments. jsonc-parser finds the places; its own `modify` would lay out the neighbouring lines anew.

import {
  applyEdits,
  createScanner,
  type Edit,
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser/lib/esm/main.js";
import { type Format, isTable, lineEndOf } from "./format.ts";

export const json: Format = {
  parse(text) {
    const errors: ParseError[] = [];
    const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [first] = errors;
    if (first) {
      const line = text.slice(0, first.offset).split(lineEndOf(text)).length;
      throw new Error(`line ${line} is not JSON (${printParseErrorCode(first.error)})`);
    }
    const value = root ? getNodeValue(root) : {};
    if (!isTable(value)) throw new Error("it holds no JSON object");
    return value;
  },

  isPlain: (text) => ["", JSON.stringify(json.parse(text), null, 2)].includes(text.replace(/\n$/, "")),

  add(given, section, name, entry) {
    const lineEnd = lineEndOf(given);
    const text = parseTree(given) ? given : `${given}${/[^\r\n]$/.test(given) ? lineEnd : ""}{}${lineEnd}`;
    const servers = nodeAt(text, [section]);
    return servers
      ? append(text, servers, name, entry)
      : append(text, nodeAt(text, []) as Node, section, { [name]: entry });
  },

  remove(text, section, name) {
    const servers = nodeAt(text, [section]) as Node;
    const property = findNodeAtLocation(servers, [name])?.parent as Node;
    const ownComma = commaAfter(text, property);
    const previous = servers.children?.[servers.children.indexOf(property) - 1];
    const comma = ownComma ?? (previous && commaAfter(text, previous));
    const end = endOf(property) + Number(ownComma === endOf(property));
    const endsLine = /^[ \t]*([\r\n]|})/.test(text.slice(end));
    const start = property.offset - (endsLine ? spaceBefore(text, property.offset, /[\r\n]/.test(text[end] ?? "")) : 0);
    const edits = [cut(start, end), ...(comma === undefined || comma === end - 1 ? [] : [cut(comma, comma + 1)])];
    const rest = applyEdits(text, edits);
    const left = nodeAt(rest, [section]) as Node;
    const isBlank = !rest.slice(left.offset + 1, endOf(left) - 1).trim();
    return isBlank ? applyEdits(rest, [cut(left.offset + 1, endOf(left) - 1)]) : rest;
  },

  replace(text, section, name, changes) {
    const leaves = (node: Node): Node[] => node.children?.flatMap(leaves) ?? [node];
    const edits = leaves(nodeAt(text, [section, name]) as Node)
      .filter(({ value }) => changes.has(value))
      .map(({ offset, length, value }) => ({ offset, length, content: JSON.stringify(changes.get(value)) }));
    return applyEdits(text, edits);
  },
};

/** Adds a last property to `object`, laid out like the lines around it. */
function append(text: string, object: Node, key: string, value: unknown): string {
  const last = object.children?.at(-1);
  const close = endOf(object) - 1;
  const trailingComma = last && commaAfter(text, last) !== undefined ? "," : "";
  const comma = last && !trailingComma ? [insert(endOf(last), ",")] : [];
  const closesOnOwnLine = /[\r\n][ \t]*$/.test(text.slice(object.offset, close));
  if (last && !closesOnOwnLine) {
    const property = ` ${JSON.stringify(key)}: ${JSON.stringify(value)}${trailingComma}`;
    return applyEdits(text, [...comma, insert(close - spaceBefore(text, close, false), property)]);
  }
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer =
    lineEndOf(text) +
    (/^[ \t]*/.exec(
      text
        .slice(0, close)
        .split(/[\r\n]/)
        .at(-1) ?? "",
    )?.[0] ?? "");
  const lines = `\n${JSON.stringify(key)}: ${JSON.stringify(value, null, step)}`.replaceAll("\n", outer + step);
  const at = close - (closesOnOwnLine ? spaceBefore(text, close, true) : 0);
  return applyEdits(text, [...comma, insert(at, lines + trailingComma + (closesOnOwnLine ? "" : outer))]);
}

function nodeAt(text: string, path: string[]): Node | undefined {
  const root = parseTree(text, [], { allowTrailingComma: true });
  return root && findNodeAtLocation(root, path);
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** The length of the blanks that end at `offset`, with or without the line end before them. */
function spaceBefore(text: string, offset: number, withLineEnd: boolean): number {
  const blanks = withLineEnd ? /(\r\n|\r|\n)?[ \t]*$/ : /[ \t]*$/;
  return blanks.exec(text.slice(0, offset))?.[0].length ?? 0;
}

const endOf = (node: Node) => node.offset + node.length;
const insert = (offset: number, content: string): Edit => ({ offset, length: 0, content });
const cut = (from: number, to: number): Edit => ({ offset: from, length: to - from, content: "" });
