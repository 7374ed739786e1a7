// The engine inside the calling process. Its sessions end with it.

import { spawnSync } from "node:child_process";
import { selfCommand } from "../os/self.ts";
import { CallError } from "../protocol/errors.ts";
import type { Engine, ResultOf } from "./engine.ts";
import { Service } from "./service.ts";

/** Far longer than HUP, TERM and KILL take together. */
const REAP_MS = 20_000;

const open = new Set<Service>();

export function openLocal(home: string): Engine {
  // There is no server to end: kill-server has stopped the sessions, and the next call finds none.
  const service = new Service(home, true, () => {});
  const connection = service.connect(false);
  if (open.add(service).size === 1) process.on("exit", reapAll);
  let lastId = 0;
  return {
    get closed() {
      return service.closing;
    },
    async request(method, params, { signal, onEvent } = {}) {
      signal?.throwIfAborted();
      if (service.closing) throw new CallError("this connection has been closed; connect again");
      const id = ++lastId;
      signal?.addEventListener("abort", () => connection.cancel(id), { once: true });
      const link = {
        send: (event: unknown) => onEvent?.(event as never),
        congested: () => false,
        drained: async () => {},
      };
      return (await connection.run(id, method, params, link)) as ResultOf<typeof method>;
    },
    throttle() {},
    async close() {
      await service.close();
      connection.close();
      if (open.delete(service) && open.size === 0) process.off("exit", reapAll);
    },
  };
}

/** After `process.exit` or an uncaught error nothing can be awaited any more, so another process does the stopping. */
function reapAll(): void {
  const markers = [...open].flatMap(({ registry }) => registry.markers);
  if (markers.length === 0) return;
  const [node, bundle] = selfCommand();
  const env = { ...process.env, NODE_OPTIONS: undefined };
  spawnSync(node, [bundle, "--reap", ...markers], { env, stdio: "ignore", timeout: REAP_MS, windowsHide: true });
}
