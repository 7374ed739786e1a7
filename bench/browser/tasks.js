// The login-and-submit task for each server. Every control is seen in a reply before it is used, and each task
// returns the reply that should show the confirmation. `frugal` asks only for the part of a page that is needed.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { LOGIN, TICKET } from "./site.js";

function found(reply, pattern) {
  const ref = reply.match(pattern)?.[1];
  if (!ref) throw new Error(`${pattern} is not in:\n${reply}`);
  return ref;
}

export async function terseterm(caller, { url, frugal }) {
  const ref = (reply, name) => found(reply, new RegExp(`(e\\d+) \\w+ "${name}"`));
  const only = (grep) => (frugal ? { grep } : {});
  const command = `terseterm browse ${url.replace("http://", "")}`;
  let page = await caller.call("terminal", { action: "start", command, ...only("box") });
  const id = found(page, /\[(t\d+) [^\n]*$/);
  const send = (lines, grep) =>
    caller.call("terminal", { action: "stdin", id, data: `${lines.join("\r")}\r`, ...only(grep) });

  page = await send(
    [`type ${ref(page, "Email")} ${LOGIN.email}`, `type ${ref(page, "Password")} ${LOGIN.password} --enter`],
    "New ticket",
  );
  page = await send([`click ${ref(page, "New ticket")}`], "box|button");
  page = await send(
    [
      `type ${ref(page, "Subject")} ${TICKET.subject}`,
      `select ${ref(page, "Priority")} ${TICKET.priority}`,
      `type ${ref(page, "Details")} ${TICKET.details}`,
      `click ${ref(page, "Submit")}`,
    ],
    "created",
  );
  await caller.call("terminal", { action: "stop", id });
  return page;
}

export async function playwrightMcp(caller, { url, frugal, cwd }) {
  const ref = (reply, name) => found(reply, new RegExp(`(?:box|link|button) "${name}".*?\\[ref=(\\w+)\\]`));
  const see = (reply, wanted, parts) => {
    if (frugal) {
      const snapshots = parts.map((target) => ["browser_snapshot", { target }]);
      return caller.cheapest([...snapshots, ["browser_find", { regex: wanted.join("|") }]], wanted);
    }
    const path = found(reply, /\[Snapshot\]\((.*)\)/);
    return caller.read(path, readFileSync(join(cwd, path), "utf8"));
  };

  let page = await see(await caller.call("browser_navigate", { url }), ["Email", "Password"], ["main", "form"]);
  await caller.call("browser_type", { target: ref(page, "Email"), text: LOGIN.email });
  const signedIn = await caller.call("browser_type", {
    target: ref(page, "Password"),
    text: LOGIN.password,
    submit: true,
  });
  page = await see(signedIn, ["New ticket"], ["main"]);
  const opened = await caller.call("browser_click", { target: ref(page, "New ticket") });
  page = await see(opened, ["Subject", "Priority", "Details", "Submit"], ["main", "form"]);
  // Three calls cost fewer tokens than one browser_fill_form, which wants a name and a type for each field.
  await caller.call("browser_type", { target: ref(page, "Subject"), text: TICKET.subject });
  await caller.call("browser_select_option", { target: ref(page, "Priority"), values: [TICKET.priority] });
  await caller.call("browser_type", { target: ref(page, "Details"), text: TICKET.details });
  page = await see(
    await caller.call("browser_click", { target: ref(page, "Submit") }),
    ["created"],
    ["main", "[role=status]"],
  );
  await caller.call("browser_close", {});
  return page;
}
