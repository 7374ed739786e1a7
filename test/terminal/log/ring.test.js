import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Ring } from "../../../src/terminal/log/ring.ts";
import { seeded } from "../../support/terminal-text.js";

test("a ring holds what a plain array would, less the oldest", () => {
  const step = fc.record({ length: fc.oneof(fc.nat(20), fc.nat(12_000)), from: fc.nat(30_000), span: fc.nat(15_000) });
  fc.assert(
    fc.property(
      fc.oneof(fc.integer({ min: 1, max: 50 }), fc.integer({ min: 4000, max: 20_000 })),
      fc.array(step),
      (capacity, steps) => {
        const ring = new Ring(capacity);
        let model = Buffer.alloc(0);
        for (const { length, from, span } of steps) {
          const bytes = Buffer.from(Array.from({ length }, (_, n) => (model.length + n) % 251));
          ring.append(bytes);
          model = Buffer.concat([model, bytes]);
          const start = Math.max(0, model.length - capacity);
          assert.deepEqual([ring.start, ring.end], [start, model.length]);
          assert.ok(ring.slice(0).equals(model.subarray(start)));
          assert.ok(ring.slice(from, from + span).equals(model.subarray(Math.max(from, start), from + span)));
          assert.ok(ring.allocatedBytes <= Math.min(capacity, Math.max(4096, 2 * model.length)));
        }
      },
    ),
    seeded(200),
  );
});
