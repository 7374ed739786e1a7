// Decoding on both architectures, with a made-up process: the suite itself runs on only one of them.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { CALLS, decodeSyscall } from "../../../src/os/probe/syscall.ts";

const time = (seconds, fraction) => Buffer.from(new BigInt64Array([BigInt(seconds), BigInt(fraction)]).buffer);
const MEMORY = new Map([
  [0x10n, Buffer.from([0b1001])],
  [0x20n, time(1, 500_000_000)],
  // pollfd entries: descriptor 0 for input, 5 for output.
  [0x30n, Buffer.from(new Int32Array([0, 1, 5, 4]).buffer)],
  [0x40n, time(0, 100_000)],
]);
const inspector = {
  memory: (address, length) => MEMORY.get(address)?.subarray(0, length),
  fdinfo: (fd) =>
    fd === 3 ? "pos: 0\ntfd:       17 events:       19 data: 11\ntfd:  9 events:  1c data: 9\n" : undefined,
};

const BOTH = [
  [0, 63, "0x0 0x99 0x1", { on: "read", fds: [0] }],
  [270, 72, "0x4 0x10 0x0 0x0 0x0", { on: "poll", fds: [0, 3], timeoutMs: undefined }],
  [270, 72, "0x0 0x0 0x0 0x0 0x20", { on: "sleep", fds: [], timeoutMs: 1500 }],
  [271, 73, "0x30 0x2 0x20", { on: "poll", fds: [0], timeoutMs: 1500 }],
  [281, 22, "0x3 0x99 0x400 0xffffffffffffffff", { on: "epoll", fds: [17], timeoutMs: undefined }],
  [281, 22, "0x3 0x99 0x400 0x64", { on: "epoll", fds: [17], timeoutMs: 100 }],
  [230, 115, "0x0 0x0 0x20", { on: "sleep", fds: [], timeoutMs: 1500 }],
  [202, 98, "0x99 0x80 0x0 0x0", { on: "parked", fds: [] }],
  [61, 260, "0xffffffff", { on: "parked", fds: [] }],
  [271, 73, "0x99 0x1 0x0", undefined],
];

test("x64 and arm64 calls decode alike, and what cannot be read is not guessed", () => {
  for (const [x64, arm64, args, expected] of BOTH) {
    assert.deepEqual(decodeSyscall(`${x64} ${args}\n`, "x64", inspector), expected);
    assert.deepEqual(decodeSyscall(`${arm64} ${args}\n`, "arm64", inspector), expected);
  }
  assert.deepEqual(decodeSyscall("23 0x1 0x10 0x0 0x0 0x40", "x64", inspector), {
    on: "poll",
    fds: [0],
    timeoutMs: 100,
  });
  assert.deepEqual(decodeSyscall("7 0x30 0x2 0xffffffff", "x64", inspector), {
    on: "poll",
    fds: [0],
    timeoutMs: undefined,
  });
});

const HEADERS = { x64: "/usr/include/x86_64-linux-gnu/asm/unistd_64.h", arm64: "/usr/include/asm-generic/unistd.h" };
for (const [column, [arch, path]] of Object.entries(HEADERS).entries()) {
  test(`the ${arch} call numbers are the kernel's`, existsSync(path) ? {} : { skip: `needs ${path}` }, () => {
    const header = readFileSync(path, "utf8");
    for (const [name, numbers] of Object.entries(CALLS)) {
      assert.equal(numbers[column], Number(new RegExp(`#define __NR_${name} (\\d+)`).exec(header)?.[1] ?? -1), name);
    }
  });
}
