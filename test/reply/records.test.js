// Long output that is made of records with the same lines, such as a plan or a list in JSON.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bodyFor, times } from "./support.js";

const idOf = (n) => ((n + 9) * 2654435761).toString(16);
const change = (n, fate = "will be updated in-place", more = []) => [
  `  # service.app["s${n}"] ${fate}`,
  '  ~ resource "service" "app" {',
  '      ~ env  = "dev" -> "prod"',
  `        port = ${8000 + n}`,
  ...more,
  "    }",
  "",
];

test("beyond the first page, a record that differs is shown under its own name, and so is the closing text", () => {
  const changes = times(200, (n) => change(n))
    .with(119, change(120, "will be destroyed"))
    .with(149, change(150, undefined, ["      ~ size = 9 -> 5"]));
  const closing = [
    "Plan: 199 to change, 1 to destroy.",
    "",
    "─".repeat(77),
    "",
    "Note: not saved, so",
    "it may differ.",
  ];
  const body = bodyFor([...changes.flat(), ...closing]);
  assert.match(body, /^ {2}# service\.app\["s1"\].*\n {2}# service\.app\["s120"\] will be destroyed\n/s);
  assert.match(body, /\["s150"\] will be updated in-place\n.*\n\[lines \d+-\d+ omitted\]\n +~ size = 9 -> 5\n/);
  assert.ok(body.endsWith(closing.join("\n")), body);
});

test("an object that differs comes with its first field", () => {
  const pods = times(300, (n) => ({ id: `pod-${n}`, cpu: 2, phase: n === 250 ? "Pending" : "Running" }));
  const body = bodyFor(JSON.stringify(pods, undefined, 2).split("\n"));
  assert.match(body, /omitted\]\n {2}\{\n +"id": "pod-250",\n +"cpu": 2,\n +"phase": "Pending"\n\[lines/);
});

test("a line that differs comes under its own record's name, wherever the blank lines are", () => {
  const service = (n) => [
    ...(n % 10 ? [] : [""]),
    `  svc${n}:`,
    "    restart: always",
    ...(n === 456 ? ["    privileged: true"] : []),
  ];
  const body = bodyFor(["services:", ...times(600, service).flat()]);
  assert.match(body, /omitted\]\n {2}svc456:\n.*\n {4}privileged: true\n/);
});

test("or under its section, or the name that stands further down in its item", () => {
  const section = (n) => [`[svc${n}]`, `port = ${n}`, ...(n === 456 ? ["deprecated = use other"] : []), "zone = a", ""];
  assert.match(bodyFor(times(600, section).flat()), /omitted\]\n\[svc456\]\n.*\ndeprecated/);
  const pod = (n) => [
    ...["- kind: Pod", "  metadata:", `    name: svc${n}`, "  status:"],
    ...(n === 456 ? ["    reason: Evicted from node"] : []),
    `    ip: 10.0.0.${n}`,
  ];
  assert.match(bodyFor(times(600, pod).flat()), /name: svc456\n.*\n +reason: Evicted/);
});

test("the same words that announce work on each name are routine, and a list of such phrases is not", () => {
  const refreshed = times(60, (n) => `service.app["s${n}"]: Refreshing state... [id=${idOf(n)}]`);
  assert.match(bodyFor([...refreshed, "", ...change(1)]), /^.*\n\[lines 2-6\d alike\]\n/);
  const phrases = times(60, (n) => `text.${idOf(n)}: Loading ${"bcdfgh"[n % 6]}o${"klmnprstvw"[n % 10]}...`);
  assert.equal(bodyFor(phrases), phrases.join("\n"));
});
