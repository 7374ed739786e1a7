// TOML, in which a server is a table under a header of its own. smol-toml reads it, but writes no comments back.

import { parse, stringify, TomlError } from "smol-toml";
import { type Format, lineEndOf } from "./format.ts";

const STRING = /"(?:[^"\\\r\n]|\\.)*"|'[^'\r\n]*'/g;

export const toml: Format = {
  parse(text) {
    try {
      return parse(text, { integersAsBigInt: "asNeeded" });
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      throw new Error(`line ${error.line} is not TOML (${error.message.split("\n")[0]?.replace(/^.*?: /, "")})`);
    }
  },

  isPlain: (text) => !/[#\r]/.test(text),

  add(text, section, name, entry) {
    const gap = text === "" ? "" : text.endsWith("\n") ? "\n" : "\n\n";
    return text + `${gap}${stringify({ [section]: { [name]: entry } }).trim()}\n`.replaceAll("\n", lineEndOf(text));
  },

  // The comments at a table's end are taken to be about the next one.
  remove: (text, section, name) =>
    changeTables(text, section, name, (table) => /(?<=\n)([ \t]*(#.*)?\r?\n)*([ \t]*#.*)?$/.exec(table)?.[0] ?? ""),

  replace: (text, section, name, changes) =>
    changeTables(text, section, name, (table) =>
      table.replace(STRING, (literal) => {
        const changed = [...changes].find(([old]) => literal === JSON.stringify(old) || literal === `'${old}'`);
        return changed ? JSON.stringify(changed[1]) : literal;
      }),
    ),
};

/** Changes the text of the server's table and of those inside it, each with the empty line before it. */
function changeTables(text: string, section: string, name: string, change: (table: string) => string): string {
  const header = new RegExp(String.raw`^\s*\[\s*["']?${section}["']?\s*\.\s*["']?${name}["']?\s*[.\]]`);
  return tablesOf(text)
    .map((table) => (header.test(table) ? change(table) : table))
    .join("");
}

/** A line inside a string or an array can look like a header. It is one only where the text before it is whole. */
function tablesOf(text: string): string[] {
  const tables: string[] = [];
  for (const piece of text.split(/(?<=\n)(?=\r?\n[ \t]*\[)|(?<=[^\r\n]\r?\n)(?=[ \t]*\[)/))
    tables.push(isWhole(tables.at(-1) ?? "") ? piece : tables.pop() + piece);
  return tables;
}

function isWhole(text: string): boolean {
  try {
    toml.parse(text);
    return true;
  } catch {
    return false;
  }
}
