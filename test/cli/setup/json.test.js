import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { json } from "../../../src/cli/setup/json.ts";
import { seeded } from "../../support/terminal-text.js";

const plain = (text) => JSON.parse(JSON.stringify(json.parse(text)));
const isSubsequence = (short, long) =>
  [...long].reduce((at, char) => at + Number(short[at] === char), 0) === short.length;

test("in any layout, adding only inserts, and removing any server keeps the others and every comment", () => {
  const gap = fc.constantFrom("", " ", "\n", "\n\t", "\n    ", " // a, } b\n", "/* , */", "\n\n  /* c */ ");
  const server = fc.tuple(gap, gap, gap);
  const layout = fc.tuple(fc.array(server, { maxLength: 3 }), fc.boolean(), gap, gap, fc.boolean(), fc.nat(3));
  fc.assert(
    fc.property(layout, ([servers, trailingComma, inside, after, crlf, pick]) => {
      const entries = servers.map(([a, b, c], n) => `${a}"s${n}":${b}{ "command": "x" }${c}`);
      const comma = trailingComma && entries.length > 0 ? "," : "";
      const text = `{\n  "mcp": {${entries.join(",")}${comma}${inside}}${after}}`.replaceAll(
        "\n",
        crlf ? "\r\n" : "\n",
      );
      const entry = { command: 'a "b" $& \\', args: ["\n"] };
      const added = json.add(text, "mcp", "ours", entry);
      assert.deepEqual(plain(added), { mcp: { ...plain(text).mcp, ours: entry } });
      assert.ok(isSubsequence(text, added));
      assert.doesNotMatch(added, crlf ? /[^\r]\n/ : /\r/);

      const name = pick < servers.length && !servers[pick][1].includes("/") ? `s${pick}` : "ours";
      const { [name]: _gone, ...others } = plain(added).mcp;
      const removed = json.remove(added, "mcp", name);
      assert.deepEqual(plain(removed), { mcp: others });
      const hasTrailingComma = (within) => /,\s*}/.test(within.replace(/\/\/.*|\/\*.*?\*\//g, ""));
      if (!comma) assert.deepEqual([hasTrailingComma(added), hasTrailingComma(removed)], [false, false]);
      const comments = (within) => within.match(/\/\/.*|\/\*.*?\*\//g);
      assert.deepEqual(comments(removed), comments(text));
    }),
    seeded(300),
  );
});
