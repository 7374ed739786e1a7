// Small projects for the edit-and-rerun benchmark. Each has 120 tests or functions, of which three are wrong.
// `files(broken)` gives their text with the functions in `broken` still wrong. The tools run with their usual reporters.

import { fileURLToPath } from "node:url";

const TSC = fileURLToPath(new URL("../../node_modules/.bin/tsc", import.meta.url));
export const BROKEN = ["tax", "fee", "cap"];
const VERBS = "adds keeps rounds merges splits sorts reads writes counts limits".split(" ");
const THINGS = "prices coupons refunds items totals carts orders rates notes codes gifts taxes".split(" ");
const NAMES = VERBS.flatMap((verb) => THINGS.map((thing) => `${verb}_${thing}`));
for (const [n, name] of BROKEN.entries()) NAMES[20 + 40 * n] = name;

const each = (textOf) => `${NAMES.map(textOf).join("\n")}\n`;
const cents = (name, n, broken) => 100 + n + Number(broken.includes(name));
const title = (name) => name.replace("_", " the ");

const javascript = (head, check) => (broken) => ({
  "package.json": "{}",
  "cart.js": each((name, n) => `exports.${name} = () => ({ currency: "EUR", cents: ${cents(name, n, broken)} });`),
  "cart.test.js": `${head}const cart = require("./cart.js");\n${each(
    (name, n) =>
      `test("${title(name)}", () => {\n  ${check(`cart.${name}()`, `{ currency: "EUR", cents: ${100 + n} }`)};\n});`,
  )}`,
});
const expects = javascript("", (got, wanted) => `expect(${got}).toEqual(${wanted})`);

/** `marks`: how its failures are named, if not as in `BROKEN`. `released`: the tokens of the second run's reply with 97d6ca0. `ceiling`: what it may take now. */
export const PROJECTS = [
  { name: "vitest", needs: ["vitest"], command: "vitest run --globals", files: expects, released: 2125, ceiling: 220 },
  { name: "jest", needs: ["jest"], command: "jest", files: expects, released: 1310, ceiling: 100 },
  {
    name: "node:test",
    needs: [],
    command: "node --test",
    files: javascript(
      'const { test } = require("node:test");\nconst assert = require("node:assert/strict");\n',
      (got, wanted) => `assert.deepEqual(${got}, ${wanted})`,
    ),
    released: 385,
    ceiling: 170,
  },
  {
    name: "pytest",
    needs: ["pytest"],
    command: "pytest",
    files: (broken) => ({
      // Python trusts its cache if a file's size and second are the same.
      "cart.py": `${each((name, n) => `def ${name}():\n    return {"currency": "EUR", "cents": ${cents(name, n, broken)}}\n`)}# ${broken}\n`,
      "test_cart.py": `import cart\n\n${each(
        (name, n) => `def test_${name}():\n    assert cart.${name}() == {"currency": "EUR", "cents": ${100 + n}}\n`,
      )}`,
    }),
    released: 502,
    ceiling: 170,
  },
  {
    name: "tsc",
    needs: [],
    command: "./tsc",
    marks: ["ts:24", "ts:64", "ts:104"],
    links: { tsc: TSC },
    files: (broken) => ({
      "tsconfig.json": '{ "compilerOptions": { "noEmit": true, "strict": true, "lib": ["es5"], "types": [] } }',
      "cart.ts": `interface Price {\n  cents: number;\n}\n${each(
        (name, n) => `export const ${name} = (): Price => ({ cents: ${broken.includes(name) ? `"${n}"` : n} });`,
      )}`,
    }),
    released: 190,
    ceiling: 105,
  },
  {
    name: "cargo",
    needs: ["cargo"],
    command: "cargo test",
    files: (broken) => ({
      "Cargo.toml": '[package]\nname = "cart"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs": `${each((name, n) => `pub fn ${name}() -> u32 { ${cents(name, n, broken)} }`)}#[cfg(test)]\nmod tests {\n${each(
        (name, n) => `    #[test]\n    fn ${name}() { assert_eq!(super::${name}(), ${100 + n}); }`,
      )}}\n`,
    }),
    released: 1342,
    ceiling: 310,
  },
];
