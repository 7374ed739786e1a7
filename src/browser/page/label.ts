// Says what one node of the accessibility tree is, in as few words as identify it: `e4 checkbox "Remember" checked`.

import { type AriaNode, contentOf, descendants, textOf } from "./aria.ts";

const words = (list: string) => new Set(list.split(" "));

export const FIELDS = words("textbox searchbox combobox spinbutton slider");
const CONTROLS = words(
  "button summary link checkbox radio switch tab option treeitem listbox menuitem menuitemcheckbox menuitemradio",
);
const STATES = ["checked", "pressed", "selected", "expanded", "disabled", "required", "invalid"];

/** Enough to choose from a short menu, without listing every country. */
const OPTIONS_SHOWN = 12;

export interface Style {
  refOf(node: AriaNode): string | undefined;
  urls?: boolean;
  whole?: boolean;
}

/** Whether a person could act on the node.  */
export function isControl(node: AriaNode): boolean {
  return FIELDS.has(node.role) || CONTROLS.has(node.role) || node.attributes.has("cursor");
}

/** A `<select>`: its options are not on the page until it is opened, so they have no refs. */
export function isSelect(node: AriaNode): boolean {
  const closed = (child: AriaNode) => child.role === "option" && !child.attributes.has("ref");
  return node.role === "combobox" && descendants(node).some(closed);
}

export function statesOf(node: AriaNode): string[] {
  return STATES.flatMap((state) => {
    const value = node.attributes.get(state);
    return value === undefined ? [] : value ? `${state}=${value}` : state;
  });
}

/** Whether `outer` says all that `inner` does. Names and content differ in spacing. */
export function says(outer: string, inner: string): boolean {
  return outer.replace(/\s/g, "").includes(inner.replace(/\s/g, ""));
}

function choices(select: AriaNode, style: Style): string {
  const nodes = descendants(select).filter((node) => node.role === "option");
  const options = nodes.map(textOf);
  const chosen = nodes.filter((option) => option.attributes.has("selected")).map(textOf);
  const shown = style.whole ? options : options.slice(0, OPTIONS_SHOWN);
  const more = options.length - shown.length;
  return `${chosen.join(", ")} (${shown.join(" | ")}${more ? ` | ${more} more: snapshot ${style.refOf(select)}` : ""})`;
}

/** The ref, role, name and states, without the content. */
export function heading(node: AriaNode, style: Style, name = node.name): string {
  const control = isControl(node);
  const level = node.role === "heading" && `h${node.attributes.get("level") ?? ""}`;
  const role = level || (node.role === "generic" ? control && "clickable" : node.role);
  const { url, placeholder, hint } = Object.fromEntries(node.properties);
  const parts = [
    control && style.refOf(node),
    role,
    name && JSON.stringify(name),
    ...statesOf(node),
    placeholder && node.children.length === 0 && `(${placeholder})`,
    (style.urls || !name) && url,
    hint,
  ];
  return parts.filter(Boolean).join(" ");
}

/** A control on one line, with its value or content. */
export function controlLine(node: AriaNode, style: Style): string {
  const content = isSelect(node) ? choices(node, style) : contentOf(node);
  if (FIELDS.has(node.role)) return heading(node, style) + (content && `: ${content}`);
  if (says(content, node.name)) return heading(node, style, content);
  // One character beside a name is an icon.
  return heading(node, style) + (says(node.name, content) || /^\W$/u.test(content) ? "" : `: ${content}`);
}
