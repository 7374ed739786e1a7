// Lays the accessibility tree out as indented lines: wrappers dropped, a sentence or a table row on one line.

import { foldFrames } from "../../reply/digest/frames.ts";
import { count } from "../text.ts";
import { type AriaNode, contentOf, descendants } from "./aria.ts";
import { controlLine, FIELDS, heading, isControl, isSelect, type Style, says, statesOf } from "./label.ts";

interface Block {
  text: string;
  node: AriaNode;
  children: Block[];
}

/** Roles that say nothing which the layout doesn't. */
const UNNAMED =
  /^(generic|paragraph|listitem|rowgroup|strong|emphasis|code|time|term|definition|superscript|subscript)$/;
/** Roles that may share a line with their neighbours. */
const INLINE = /^(text|generic|img|strong|emphasis|code|time|term|definition|\w+script|deletion|insertion|mark)$/;
const CELL = /^(cell|gridcell|columnheader|rowheader)$/;
const DIALOG = /^(alert)?dialog$/;
/** Roles that are worth a line even when they hold nothing. */
const SHOWN_EMPTY = /^(progressbar|meter|canvas|video|editor)$/;
/** Text that could be taken for a ref, a line of a diff or one of the program's own notes. */
const LOOKALIKE = /^(\[|[-+~] |e\d+ |error:)/;

/** One frame of a JavaScript stack. */
const FRAME = /(\bat (?:\S{1,200} ){0,4}?\S{1,500}:\d+:\d+\)?)/;

/** A wrapper's parts share a line up to this length; longer lines would make small changes expensive. */
const JOINED_LENGTH = 120;
/** A longer line is broken at a space, so that a page can be cut and compared in parts. */
const LINE_LENGTH = 1000;

const leaf = (node: AriaNode, text: string): Block[] => (text ? [{ text, node, children: [] }] : []);

/** Blocks on one line. A dot keeps two boxes of text from reading as one sentence. */
function flat(blocks: Block[]): string {
  const isBox = (block?: Block) => block && /^(generic|paragraph)$/.test(block.node.role) && !isControl(block.node);
  const parts = blocks.map((block, index) => {
    const text = block.children.length > 0 ? `${block.text} ${flat(block.children)}` : block.text;
    return isBox(block) && isBox(blocks[index - 1]) ? `· ${text}` : text;
  });
  return parts.join(" ");
}

/** A label's text is left out beside the control that has it as its name. */
function withoutLabels(nodes: AriaNode[]): AriaNode[] {
  const names = (node?: AriaNode) =>
    node && /box$|^(radio|switch|slider|spinbutton)$/.test(node.role) ? node.name : "";
  return nodes.filter((node, index) => {
    if (node.role !== "text" && (node.role !== "generic" || node.children.some(({ role }) => role !== "text")))
      return true;
    const text = contentOf(node) || node.name;
    return !text || (text !== names(nodes[index - 1]) && text !== names(nodes[index + 1]));
  });
}

function blocksOf(node: AriaNode, style: Style): Block[] {
  if (node.role === "text") return leaf(node, LOOKALIKE.test(node.name) ? JSON.stringify(node.name) : node.name);
  const control = isControl(node);
  if (control) {
    const whole = node.role !== "row" && !descendants(node).slice(1).some(isControl);
    if (whole || isSelect(node)) return leaf(node, controlLine(node, style));
    style.refOf(node);
  }
  const inner = withoutLabels(node.children).map((child) => blocksOf(child, style));
  const children = inner.flat();
  const name =
    children.length > 0 && says(node.name, contentOf(node)) && says(contentOf(node), node.name) ? "" : node.name;

  if (node.role === "row") {
    // A table that holds tables or lists is a page's layout, not data.
    if (!control && flat(children).length > JOINED_LENGTH && children.some((child) => child.children.length > 0))
      return children;
    const start = control || statesOf(node).length > 0 ? `${heading(node, style, "")}: ` : "";
    return leaf(node, start + (inner.map(flat).join(" | ") || name));
  }
  if (CELL.test(node.role) && !control) return children.length > 0 ? children : leaf(node, name);
  if (node.role === "heading") return leaf(node, `${heading(node, style, "")} ${flat(children) || name}`);

  const simple = children.every((child) => child.children.length === 0 && !FIELDS.has(child.node.role));
  if (UNNAMED.test(node.role) && !control && !name) {
    const joins = (child: AriaNode) =>
      (isControl(child) && child.role !== "row") ||
      INLINE.test(child.role) ||
      (node.role === "listitem" && child.role === "paragraph");
    const short = flat(children).length <= JOINED_LENGTH && children.every((child) => joins(child.node));
    if (simple && (short || node.role === "paragraph")) return leaf(node, flat(children));
    if (node.role !== "listitem" || children.length < 2) return children;
  }
  if (node.role === "iframe" && children.length === 0) {
    return leaf(node, node.attributes.has("ref") ? "iframe (empty or not loaded)" : "");
  }
  if (children.length === 0 && !name && !SHOWN_EMPTY.test(node.role)) return [];
  const text = heading(node, style, name);
  const [only] = children;
  // A label around its checkbox.
  if (node.role === "generic" && children.length === 1 && /^(checkbox|radio|switch)$/.test(only?.node.role ?? ""))
    return children;
  if (only && children.length === 1 && simple && node.role !== "table") return leaf(node, `${text}: ${only.text}`);
  // A list alone in a landmark adds a level and nothing else.
  const merged = only && children.length === 1 && only.text === "list" ? only.children : children;
  return [{ text, node, children: merged }];
}

/** Dialogs go first: pages append them at the end, which is the part that a large page loses. */
function dialogsFirst(root: AriaNode): AriaNode[] {
  const dialogs: AriaNode[] = [];
  const without = (node: AriaNode): AriaNode => {
    const children = node.children.flatMap((child) => {
      if (!DIALOG.test(child.role)) return without(child);
      dialogs.push(child);
      return [];
    });
    return { ...node, children };
  };
  const rest = without(root);
  return [...dialogs, rest];
}

/** An error overlay's stack, which the tree has run together into one line. */
function withoutLibraryFrames(text: string): string {
  const pieces = text
    .split(FRAME)
    .map((piece) => piece.trim())
    .filter(Boolean)
    .join("\n");
  const folded = foldFrames(pieces);
  return folded === pieces ? text : folded.replaceAll("\n", " ");
}

function wrap(text: string): string[] {
  if (text.length <= LINE_LENGTH) return [text];
  return text.match(new RegExp(`.{1,${LINE_LENGTH}}(?= |$)|.{1,${LINE_LENGTH}}`, "gsu")) ?? [];
}

/** Below `depth` levels, a container is one line with a ref and the size of what it holds. */
export function outline(root: AriaNode, style: Style, depth = Number.POSITIVE_INFINITY): string[] {
  const lines: string[] = [];
  const size = (block: Block): number => block.children.reduce((sum, child) => sum + 1 + size(child), 0);
  const add = (block: Block, level: number) => {
    const folded = level + 1 >= depth && block.children.length > 0;
    const ref = folded && !isControl(block.node) && style.refOf(block.node);
    const text = `${ref ? `${ref} ` : ""}${block.text}${folded ? ` [${count(size(block), "line")}]` : ""}`;
    for (const part of wrap(style.whole ? text : withoutLibraryFrames(text))) lines.push(" ".repeat(level) + part);
    if (!folded) for (const child of block.children) add(child, level + 1);
  };
  for (const node of dialogsFirst(root)) for (const block of blocksOf(node, style)) add(block, 0);
  return lines;
}
