// Parses the YAML subset that Playwright's `ariaSnapshot({ mode: "ai" })` prints into a tree.

export interface AriaNode {
  /** `text` for a run of text, which is then in `name`. */
  role: string;
  name: string;
  /** Bracketed attributes, such as `checked`, `level` and Playwright's own `ref`; "" where one has no value. */
  attributes: Map<string, string>;
  /** Slash properties, such as `url` and `placeholder`. */
  properties: Map<string, string>;
  children: AriaNode[];
}

const LINE = /^( *)- (?:'((?:[^']|'')*)'|(.*?))(?::(?: (.*))?)?$/s;
/** Playwright 1.59 leaves a name unquoted when it starts and ends with a slash. */
const KEY = /^(\S+)(?: (".*"|\/(?:.*\/)?))?((?: \[[^\]]*\])*)$/s;
const ESCAPES: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

function unquote(value: string): string {
  if (!value.startsWith('"')) return value;
  return value
    .slice(1, -1)
    .replace(/\\(x[\da-f]{2}|u[\da-f]{4}|.)/gs, (_, code: string) =>
      code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
    );
}

export function ariaNode(role: string, name = ""): AriaNode {
  return { role, name, attributes: new Map(), properties: new Map(), children: [] };
}

function parseKey(key: string): AriaNode {
  const [, role, name = "", attributes = ""] = key.match(KEY) ?? [];
  if (!role) return ariaNode("text", key);
  const node = ariaNode(role, unquote(name));
  for (const [, attribute = "", value = ""] of attributes.matchAll(/\[([^\]=]*)=?([^\]]*)\]/g)) {
    node.attributes.set(attribute, value);
  }
  return node;
}

export function parseAria(yaml: string): AriaNode {
  const root = ariaNode("generic");
  const path = [root];
  for (const line of yaml.split("\n")) {
    const [, indent, quotedKey, plainKey = "", value] = line.match(LINE) ?? [];
    if (indent === undefined) continue;
    path.length = Math.min(path.length, indent.length / 2 + 1);
    const parent = path.at(-1) ?? root;
    const key = quotedKey?.replaceAll("''", "'") ?? plainKey;
    const text = unquote(value ?? "");
    if (key.startsWith("/")) parent.properties.set(key.slice(1), text);
    else if (key === "text") parent.children.push(ariaNode("text", text));
    else {
      const node = parseKey(key);
      if (text) node.children.push(ariaNode("text", text));
      parent.children.push(node);
      path.push(node);
    }
  }
  return root;
}

/** The node and everything under it, in page order. */
export function descendants(node: AriaNode, into: AriaNode[] = []): AriaNode[] {
  into.push(node);
  for (const child of node.children) descendants(child, into);
  return into;
}

/** What a node reads as: its content, or its name where it has none. */
export function textOf(node: AriaNode): string {
  return contentOf(node) || node.name;
}

export function contentOf(node: AriaNode): string {
  return node.children.map(textOf).filter(Boolean).join(" ");
}
