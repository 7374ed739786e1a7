// Choosing among a call's answers.

import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Answers } from "../../src/input/answers.ts";
import { seeded } from "../support/terminal-text.js";

const asked = (text, lead = "") => ({ text, lead, movedOn: true, hidden: false, unsure: false });

test("in any order, each question gets its own answer, though a summary names those before it", () => {
  const fields = ["name", "port", "user", "city", "other"];
  const given = { name: "1", port: "2", user: "3", city: "4", "": "default" };
  fc.assert(
    fc.property(fc.shuffledSubarray(fields), (order) => {
      const answers = new Answers(given);
      for (const [n, field] of order.entries()) {
        const choice = answers.take(asked(`${field}: `, `set: ${order.slice(0, n).join(" ")}`));
        assert.deepEqual(choice, { data: given[field] ?? "default" });
      }
    }),
    seeded(50),
  );
});

test("a dialogue that never ends is left after 100 answers", () => {
  const answers = new Answers({ next: "\r" });
  const choices = Array.from({ length: 101 }, (_, n) => answers.take(asked(`next ${n}? `)));
  assert.deepEqual(choices.slice(-2), [{ data: "\r" }, { doubt: "that is the limit" }]);
});

test("a password is given once to each question, and never where it would be shown", () => {
  const answers = new Answers({ "(?i)pass": "secret\r" });
  const hidden = (text) => answers.take({ ...asked(text), hidden: true });
  assert.deepEqual(
    [hidden("Password (try 1): "), hidden("Password again: ")],
    [{ data: "secret\r" }, { data: "secret\r" }],
  );
  assert.deepEqual(hidden("Password (try 2): "), { doubt: "it asks again" });
  assert.deepEqual(answers.take(asked("Password hint: ")), { doubt: "the password would be shown" });
});

test("a pattern that has had its question does not take another's", () => {
  const answers = new Answers({ name: "bob\r", "Database name": "shop\r", "": "\r" });
  assert.deepEqual(answers.take(asked("Username: ")), { data: "bob\r" });
  assert.deepEqual(answers.take(asked("Display name: ")), { data: "bob\r" });
  assert.deepEqual(answers.take(asked("Database name: ")), { doubt: '"name" and "Database name" both fit' });
});

test("but it goes on ahead of a fallback", () => {
  const answers = new Answers({ "\\.log": "y\r", Delete: "n\r" });
  const given = ["a.log", "b.log", "main.c"].map((file) => answers.take(asked(`Delete ${file}? `)).data);
  assert.deepEqual(given, ["y\r", "y\r", "n\r"]);
});
