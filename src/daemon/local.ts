// The engine inside the calling process. Its sessions end with it.

import type { Engine, ResultOf } from "./engine.ts";
import { Service } from "./service.ts";

export function openLocal(home: string): Engine {
  // There is no server to end: kill-server has stopped the sessions, and the next call finds none.
  const service = new Service(home, true, () => {});
  const connection = service.connect(false);
  let lastId = 0;
  let closed = false;
  return {
    get closed() {
      return closed;
    },
    request(method, params, { signal, onEvent } = {}) {
      signal?.throwIfAborted();
      const id = ++lastId;
      signal?.addEventListener("abort", () => connection.cancel(id), { once: true });
      const link = {
        send: (event: unknown) => onEvent?.(event as never),
        congested: () => false,
        drained: async () => {},
      };
      return connection.run(id, method, params, link) as Promise<ResultOf<typeof method>>;
    },
    throttle() {},
    async close() {
      closed = true;
      connection.close();
      await service.close();
    },
  };
}
