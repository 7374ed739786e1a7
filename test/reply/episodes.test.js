// What a condensed reply shows of a log in which forms come in long stretches.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bodyFor, times } from "./support.js";

const clock = (n) => `2026-03-01 ${new Date(n * 1000).toISOString().slice(11, 19)}`;
const check = (n) => `${clock(n)} health check ${n} ok`;
const retry = (n) => `${clock(n)} upstream db-1 not reachable, retry in 5s`;
const request = (status) => (n) => `${clock(n)} GET /health ${status} ${3 + (n % 5)}ms`;

/** Twelve parts of `size` lines, of which the fourth and the ninth are outages. */
const twoOutages = (size, usual, other) =>
  times(size * 12, (n) => ([3, 8].includes(Math.floor((n - 1) / size)) ? other(n) : usual(n)));

for (const [name, usual, other, sizes] of [
  ["in other words", check, retry, [50, 150, 1000]],
  ["with another status", request(200), request(503), [150, 1000]],
])
  test(`each outage ${name} is shown where it begins and ends, in a log of any length or pace`, () => {
    for (const size of sizes)
      for (const ms of [undefined, 60_000]) {
        const lines = twoOutages(size, usual, other);
        const body = bodyFor(lines, { ms }).split("\n");
        for (const part of [3, 4, 8, 9]) assert.ok(body.includes(lines[part * size]), body.join("\n"));
        assert.ok(body.length < 15, body.join("\n"));
      }
  });

test("another status is counted also where it first comes thousands of lines into a log", () => {
  assert.match(bodyFor(twoOutages(1000, request(200), request(503))), / 503 \dms\n\[1998 more like it\]$/m);
});

test("forms that take turns in a cycle, or by chance, keep one example each", () => {
  const epochs = times(2000, (n) => (n % 100 < 60 ? `training batch ${n} done` : `checking sample ${n} done`));
  const mixed = times(2000, (n) => ((n * 7919) % 11 < 3 ? check(n) : request(200)(n)));
  for (const lines of [epochs, mixed]) assert.ok(bodyFor(lines, { ms: 60_000 }).split("\n").length <= 6);
});

test("a frequent form that is neither routine nor on the first page is still shown and counted", () => {
  const deletion = (n) => `${clock(n)} purged the mailbox of ${(n * 7919).toString(26).replace(/\d/g, "z")}`;
  const logged = times(3000, (n) => (n > 900 && n <= 1300 ? deletion(n) : check(n)));
  assert.match(bodyFor(logged), /00:15:01 purged the mailbox of \w+\n\[\d+ more like it from line \d+\]/);
  const paged = times(
    900,
    (n) => `${clock(n)} GET /health ${n > 500 && n <= 700 ? 503 : 200} ${100 + ((n * 37) % 90)} bytes`,
  );
  assert.match(bodyFor(paged), /00:08:21 GET \/health 503 \d+ bytes\n\[199 more like it from line 502\]/);
});

test("a heartbeat is routine, also read from a file or with Python's clock, and both sides of a stall are shown", () => {
  const beat = (n) => `${clock(n + (n > 120 ? 600 : 0))},${String((n * 7) % 90).padStart(3, "0")} DEBUG poll`;
  for (const ms of [undefined, 60_000]) {
    const body = bodyFor(times(200, beat), { ms });
    assert.equal(
      body,
      [beat(1), "[lines 2-119 alike]", beat(120), beat(121), "[lines 122-199 alike]", beat(200)].join("\n"),
    );
  }
});

test("a request for a rare route is shown among those for usual ones, early or late in a log", () => {
  const usual = [
    (n) => `/api/items/${n}`,
    (n) => `/api/users/${(n * 7919).toString(16)}0/cart`,
    () => "/health",
    (n) => `/static/${n % 3 ? "app.js" : "site.css"}`,
  ];
  for (const routes of [usual.slice(0, 1), usual])
    for (const at of [300, 7000])
      for (const rare of ["/admin/export", "/api/items/undefined", "/api/items/7/../../secret"]) {
        const lineOf = (n) => `${clock(n)} INFO GET ${n === at ? rare : routes[n % routes.length](n)} 200`;
        const body = bodyFor(times(9000, lineOf)).split("\n");
        assert.ok(body.includes(lineOf(at)) && body.length <= 6, body.join("\n"));
      }
});

test("a long count that skips a number is routine but for that place", () => {
  const lines = times(900, (n) => `shard ${n + Number(n >= 600)}: copied 500 of 500 rows`);
  assert.match(
    bodyFor(lines),
    /^shard 1: .*\n\[lines 2-598 alike\]\nshard 599: .*\nshard 601: .*\n\[lines 601-899 alike\]\nshard 901: .*$/,
  );
});

test("a record that lacks a step, repeats one or swaps two is shown under its heading", () => {
  const [backup, drop] = ["  backup taken", "  old table dropped"];
  for (const steps of [[drop], [backup, drop, drop], [drop, backup]]) {
    const records = times(100, (n) => [`Migrating shard ${n}`, ...(n === 42 ? steps : [backup, drop])]);
    const body = bodyFor(records.flat());
    const broken = ["alike]", ...records[41]].join("\n").replace(`${drop}\n${drop}`, `${drop} [x2]`);
    assert.ok(body.includes(broken) && body.split("\n").length < 14, body);
    assert.ok(body.endsWith(records[99].join("\n")), body);
  }
});

test("a jump is shown also in a count that is part of a name", () => {
  const lines = times(300, (n) => `Applying ${String(n + Number(n >= 200)).padStart(4, "0")}_auto... OK`);
  assert.match(bodyFor(lines), /alike\]\nApplying 0199_auto... OK\nApplying 0201_auto... OK\n\[lines/);
});

test("times that are no heartbeat's are data, and so is a value behind a time and a comma", () => {
  for (const lineOf of [
    (n) => `Modify: ${clock(n)} +0000`,
    (n) => `${clock(n * 86_400 * 7 + n * 1800)} slot free`,
    (n) => `${clock((n * 7919) % 200)} finished`,
    (n) => `silence from ${clock(n).slice(11)} until ${clock(n + 1).slice(11)}`,
    (n) => `${clock(n)},${100 + ((n * 7) % 90)} kWh`,
  ])
    assert.doesNotMatch(bodyFor(times(160, lineOf)), /alike/);
});

test("a stall is shown past midnight, among several lines a second, and between messages that take turns", () => {
  const at = (seconds) => new Date(seconds * 1000).toISOString().slice(11, 19);
  for (const lineOf of [
    (n) => `${at(86_000 + n + (n > 120 ? 900 : 0))} heartbeat sent`,
    (n) => `${at(n / 4 + (n > 120 ? 600 : 0))} heartbeat sent`,
    (n) => `${at(n + (n > 120 ? 600 : 0))} ${n % 2 ? "polling the queue" : "nothing to do now"}`,
  ]) {
    const body = bodyFor(times(400, lineOf));
    assert.ok(body.includes(`${lineOf(120)}\n${lineOf(121)}`) && body.split("\n").length < 12, body);
  }
});

const size = (n) => 100 + ((n * 7919) % 900);

test("the line in which two values differ that are otherwise equal is shown, however late", () => {
  for (const [count, odd] of [
    [400, 1],
    [2000, 1111],
    [9000, 6000],
  ]) {
    const lines = times(count, (n) => `table t_${n}: source=${size(n)} target=${size(n) - (n === odd ? 3 : 0)}`);
    const body = bodyFor(lines, { ms: 60_000 }).split("\n");
    assert.ok(body.includes(lines[odd - 1]) && body.length < 8, body.join("\n"));
  }
});

test("so are both ends of a stretch in which a value stands still", () => {
  const lines = times(600, (n) => `${clock(n)} sensor reads ${size(n > 300 && n < 400 ? 300 : n)} lux`);
  const body = bodyFor(lines, { ms: 60_000 }).split("\n");
  assert.ok(body.includes(lines[299]) && body.includes(lines[398]) && body.length < 9, body.join("\n"));
});
