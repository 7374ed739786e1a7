// web and closeWeb: an engine's one web view, opened on request or by the TERSETERM_WEB setting.

import * as v from "valibot";
import { CallError } from "../../protocol/errors.ts";
import { readSettings } from "../../protocol/settings.ts";
import type { WebView } from "../../web/server.ts";
import type { Client } from "../actions/context.ts";
import { type Host, method } from "../method.ts";
import type { StartHook } from "../start-hooks.ts";

const USUAL_PORT = 7878;

interface Opened {
  view: Promise<WebView>;
  /** The port that the search for a free one began at. */
  firstPort: number;
  /** Who has been given the address in a reply. */
  told: WeakSet<Client>;
}

const opened = new WeakMap<Host, Opened>();

function open(host: Host, firstPort = USUAL_PORT): Opened {
  const known = opened.get(host);
  if (known) return known;
  const view = import("../../web/server.ts").then(({ openWebView }) =>
    openWebView(host.registry, () => host.hold(), firstPort),
  );
  const entry = { view, firstPort, told: new WeakSet<Client>() };
  opened.set(host, entry);
  view.catch(() => opened.delete(host));
  host.onClose(async () => void (await close(host)));
  return entry;
}

async function close(host: Host): Promise<boolean> {
  const known = opened.get(host);
  opened.delete(host);
  (await known?.view)?.close();
  return known !== undefined;
}

const Port = v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(65_535));

export const web = method(
  v.object({ id: v.optional(v.string()), port: v.optional(Port) }),
  async (params, { host }) => {
    const { id, port } = params;
    const place = id === undefined ? "" : `#${encodeURIComponent(host.registry.get(id).id)}`;
    const { view, firstPort } = open(host, port);
    const { url } = await view;
    const present = Number(new URL(url).port);
    if (port && port !== firstPort && port !== present)
      throw new CallError(`the web view is on port ${present}; to move it, run terseterm web --stop first`);
    return url + place;
  },
);

export const closeWeb = method(v.object({}), (_params, { host }) => close(host));

/** Each client's first `start` reply has the address. */
export const announceWeb: StartHook = async ({ caller, host, client }) => {
  if (!readSettings(caller.env).web) return undefined;
  const { view, told } = open(host);
  const { url } = await view;
  if (told.has(client)) return undefined;
  told.add(client);
  return `watch at ${url}`;
};
