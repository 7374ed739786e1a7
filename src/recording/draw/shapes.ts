// Box drawing, blocks, braille and Powerline arrows, drawn to the cell's own pixels so that neighbours join without a seam.

import type { Area } from "../timeline.ts";

/** From U+2500: the arms left, right, up and down, each none, light, heavy or double (0 to 3). */
const ARMS = `
  1100 2200 0011 0022 1100 2200 0011 0022 1100 2200 0011 0022 0101 0201 0102 0202
  1001 2001 1002 2002 0110 0210 0120 0220 1010 2010 1020 2020 0111 0211 0121 0112
  0122 0221 0212 0222 1011 2011 1021 1012 1022 2021 2012 2022 1101 2101 1201 2201
  1102 2102 1202 2202 1110 2110 1210 2210 1120 2120 1220 2220 1111 2111 1211 2211
  1121 1112 1122 2121 1221 2112 1212 2221 2212 2122 1222 2222 1100 2200 0011 0022
  3300 0033 0301 0103 0303 3001 1003 3003 0310 0130 0330 3010 1030 3030 0311 0133
  0333 3011 1033 3033 3301 1103 3303 3310 1130 3330 3311 1133 3333 0101 1001 1010
  0110 0000 0000 0000 1000 0010 0100 0001 2000 0020 0200 0002 1200 0012 2100 0021`;
const DOUBLE = 3;
/** By the number of dashes in a cell. */
const DASHED = ["", "", "╌╍╎╏", "┄┅┆┇", "┈┉┊┋"];
/** From U+2596: upper left 1, upper right 2, lower left 4, lower right 8. */
const QUADRANTS = [4, 8, 1, 13, 9, 7, 11, 2, 6, 14];

/** SVG for a cell of this size, if `char` is one of these shapes. */
export function shapeOf(char: string, cell: Area): string | undefined {
  const code = char.length === 1 ? char.charCodeAt(0) : 0;
  const { width: w, height: h } = cell;
  const line = Math.max(1, Math.round(w / 9));
  const stroke = (path: string) => `<path d="${path}" fill="none" stroke="#000" stroke-width="${line}"/>`;
  if (code >= 0x256d && code <= 0x2570) return stroke(arc(code, cell, line));
  if (code >= 0x2571 && code <= 0x2573)
    return stroke((code & 1 ? `M${w} 0L0 ${h}` : "") + (code & 2 ? `M0 0L${w} ${h}` : ""));
  if (code >= 0x2500 && code <= 0x257f) return box(char, cell, line);
  if (code >= 0x2580 && code <= 0x259f) return block(code, cell);
  if (code >= 0x2800 && code <= 0x28ff) return braille(code, cell);
  if (code < 0xe0b0 || code > 0xe0b7) return undefined;
  const [base, tip] = code & 2 ? [w, 0] : [0, w];
  const path = `M${base} 0${code & 4 ? `A${w} ${h / 2} 0 0 ${base ? 0 : 1} ` : `L${tip} ${h / 2}L`}${base} ${h}`;
  return code & 1 ? stroke(path) : `<path d="${path}"/>`;
}

function rect(left: number, top: number, right: number, bottom: number, more = ""): string {
  const [x, y] = [Math.round(left), Math.round(top)];
  return `<rect x="${x}" y="${y}" width="${Math.round(right) - x}" height="${Math.round(bottom) - y}" ${more}/>`;
}

/** A double line is a wide one with its middle taken out again, which gives every corner and crossing its right form. */
function box(char: string, { width, height }: Area, line: number): string {
  const arms = [...(ARMS.trim().split(/\s+/)[char.charCodeAt(0) - 0x2500] ?? "")].map(Number);
  const span = (side: number, lines: number): [number, number] => {
    const start = Math.floor((side - line) / 2) - Math.floor(((lines - 1) * line) / 2);
    return [start, start + lines * line];
  };
  const dashes = DASHED.findIndex((chars) => chars.includes(char));
  const layers = { wide: "", middle: "", single: "" };
  arms.forEach((weight, arm) => {
    if (!weight) return;
    const [along, across] = arm < 2 ? [width, height] : [height, width];
    const crossing = arm < 2 ? arms.slice(2) : arms.slice(0, 2);
    const bar = (from: number, to: number, lines: number) => {
      const [near, far] = span(across, lines);
      return arm < 2 ? rect(from, near, to, far) : rect(near, from, far, to);
    };
    const toCentre = ([start, end]: [number, number], lines: number) =>
      arm % 2 ? bar(start, along, lines) : bar(0, end, lines);
    const centre = span(along, Math.max(1, ...crossing));
    if (dashes > 0) {
      for (let n = 0; n < dashes; n++)
        layers.single += bar((n * along) / dashes, ((n + 0.65) * along) / dashes, weight);
    } else if (weight === DOUBLE) {
      layers.wide += toCentre(centre, DOUBLE);
      layers.middle += toCentre(span(along, 1), 1);
    } else if (crossing.every((each) => each === DOUBLE) && !arms[arm ^ 1]) {
      layers.single += toCentre([centre[1], centre[0]], weight);
    } else layers.single += toCentre(centre, weight);
  });
  const mask = `<mask id="m" maskUnits="userSpaceOnUse">${rect(0, 0, width, height, 'fill="#fff"')}${layers.middle}</mask>`;
  return layers.wide ? `${mask}<g mask="url(#m)">${layers.wide}</g>${layers.single}` : layers.single;
}

function arc(code: number, { width, height }: Area, line: number): string {
  const x = Math.floor((width - line) / 2) + line / 2;
  const y = Math.floor((height - line) / 2) + line / 2;
  const right = code === 0x256d || code === 0x2570;
  const down = code <= 0x256e;
  const radius = Math.max(0, x - 1.5 * line);
  const curve = `V${y + (down ? radius : -radius)}Q${x} ${y} ${x + (right ? radius : -radius)} ${y}`;
  return `M${x} ${down ? height : 0}${curve}H${right ? width : 0}`;
}

function block(code: number, { width: w, height: h }: Area): string {
  if (code === 0x2580) return rect(0, 0, w, h / 2);
  if (code <= 0x2588) return rect(0, (h * (0x2588 - code)) / 8, w, h);
  if (code <= 0x258f) return rect(0, 0, (w * (0x2590 - code)) / 8, h);
  if (code === 0x2590) return rect(w / 2, 0, w, h);
  if (code <= 0x2593) return rect(0, 0, w, h, `opacity="${(code - 0x2590) / 4}"`);
  if (code === 0x2594) return rect(0, 0, w, h / 8);
  if (code === 0x2595) return rect((w * 7) / 8, 0, w, h);
  const quadrant = (n: number) =>
    rect(((n % 2) * w) / 2, ((n >> 1) * h) / 2, ((n % 2) + 1) * (w / 2), ((n >> 1) + 1) * (h / 2));
  return [0, 1, 2, 3].map((n) => ((QUADRANTS[code - 0x2596] ?? 0) & (1 << n) ? quadrant(n) : "")).join("");
}

function braille(code: number, { width, height }: Area): string {
  const dot = (bit: number) => {
    const [column, row] = bit < 6 ? [Math.floor(bit / 3), bit % 3] : [bit - 6, 3];
    return `<circle cx="${((column + 0.5) * width) / 2}" cy="${((row + 0.5) * height) / 4}" r="${width / 7}"/>`;
  };
  return [0, 1, 2, 3, 4, 5, 6, 7].map((bit) => (code & (1 << bit) ? dot(bit) : "")).join("");
}
