// An Ink menu. With `pointer` an arrow shows the selection as well; otherwise only its colour does.

import { Box, render, Text, useApp, useInput } from "ink";
import { createElement as h, useState } from "react";

const FRUIT = ["apple", "banana", "cherry", "date"];
const pointer = process.argv.includes("pointer");
const border = process.argv.includes("border") ? { borderStyle: "round", borderColor: "gray", paddingX: 1 } : {};
let picked;

function Menu() {
  const [at, setAt] = useState(0);
  const { exit } = useApp();
  useInput((_, key) => {
    if (key.downArrow) setAt((n) => Math.min(n + 1, FRUIT.length - 1));
    if (key.upArrow) setAt((n) => Math.max(n - 1, 0));
    if (!key.return) return;
    picked = FRUIT[at];
    exit();
  });
  const item = (name, n) =>
    h(Text, { key: name, color: n === at ? "cyan" : undefined }, pointer ? (n === at ? "❯ " : "  ") : "", name);
  return h(
    Box,
    { flexDirection: "column", ...border },
    h(Text, { bold: true }, "Pick a fruit"),
    ...FRUIT.map(item),
    h(Text, { dimColor: true }, "arrows move, Enter picks"),
  );
}

await render(h(Menu)).waitUntilExit();
console.log(`picked: ${picked}`);
