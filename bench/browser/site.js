// The benchmark's site: a help desk with a login, a dashboard, and a ticket form that is sent with fetch.

import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

export const LOGIN = { email: "ada@example.com", password: "correct-horse" };
export const TICKET = { subject: "Printer is down", priority: "High", details: "It shows error 49 after every job." };
export const CONFIRMATION = "Ticket 1042 created";

const links = (names) => names.map((name) => `<li><a href="/${name.toLowerCase()}">${name}</a></li>`).join("");
const layout = (title, menu, main) => `<!doctype html><title>${title} - Helpdesk</title><link rel="icon" href="data:,">
  <header><nav><ul>${links(menu)}</ul></nav></header><main><h1>${title}</h1>${main}</main>
  <footer><ul>${links(["Privacy", "Terms"])}</ul></footer>`;
const field = (label, id, control) => `<div><label for="${id}">${label}</label> ${control}</div>`;
const MENU = ["Dashboard", "Reports", "Settings", "Logout"];
const OPEN = [
  [1039, "VPN drops every hour", "Normal"],
  [1040, "New laptop for design", "Low"],
  [1041, "Mail is delayed", "High"],
];

const PAGES = {
  "/login": layout(
    "Sign in",
    ["Home", "Status"],
    `<form method="post">${field("Email", "email", '<input id="email" name="email" type="email">')}
     ${field("Password", "password", '<input id="password" name="password" type="password">')}
     <label><input type="checkbox"> Remember me</label> <button>Sign in</button></form>
     <p><a href="/reset">Forgot your password?</a></p>`,
  ),
  "/dashboard": layout(
    "Dashboard",
    MENU,
    `<p>You have ${OPEN.length} open tickets.</p><a href="/new">New ticket</a>
     <table><tr><th>Number</th><th>Subject</th><th>Priority</th></tr>
     ${OPEN.map((row) => `<tr>${row.map((cell) => `<td>${cell}</td>`).join("")}</tr>`).join("")}</table>`,
  ),
  "/new": layout(
    "New ticket",
    MENU,
    `<form>${field("Subject", "subject", '<input id="subject" name="subject">')}
     ${field("Priority", "priority", '<select id="priority" name="priority"><option>Low<option selected>Normal<option>High</select>')}
     ${field("Details", "details", '<textarea id="details" name="details"></textarea>')}
     <button>Submit</button></form><p role="status"></p>
     <script>document.forms[0].onsubmit = async (event) => {
       event.preventDefault();
       const answer = await fetch("/tickets", { method: "POST", body: new URLSearchParams(new FormData(event.target)) });
       document.querySelector("[role=status]").textContent = await answer.text();
     }</script>`,
  ),
};

/** The confirmation is given only to a signed-in caller who sent exactly the ticket. */
export async function serveHelpdesk() {
  const server = createServer(async (request, response) => {
    const form = new URLSearchParams(await text(request));
    const sent = (values) => Object.entries(values).every(([name, value]) => form.get(name) === value);
    response.setHeader("content-type", "text/html");
    if (request.url === "/login" && sent(LOGIN)) {
      response.writeHead(303, { location: "/dashboard", "set-cookie": "session=1" }).end();
    } else if (request.url !== "/login" && request.headers.cookie !== "session=1") {
      response.writeHead(303, { location: "/login" }).end();
    } else if (request.url === "/tickets") response.end(sent(TICKET) ? CONFIRMATION : "Rejected");
    else response.writeHead(request.url in PAGES ? 200 : 404).end(PAGES[request.url]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}
