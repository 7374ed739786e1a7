// The one-use script that a window runs. A session's name is written only here, never on a terminal's command line.
// The script deletes itself first of all, which is how we know that the window has opened.

import { pathToFileURL } from "node:url";
import { selfCommand, shellWord } from "../os/self.ts";
import { MARKER, WINDOW_MARKER } from "../os/shell/environment.ts";

export interface Target {
  id: string;
  home: string;
  cols: number;
  rows: number;
}

/** Terminal.app and iTerm run a `.command` file, with none of our environment. Others do not mind the name. */
export function ticketFor(target: Target, platform: NodeJS.Platform): { ending: string; text: string } {
  return platform === "win32"
    ? { ending: ".mjs", text: nodeScript(target) }
    : { ending: ".command", text: shellScript(target) };
}

/** Sets the title, and asks for the session's size, since attaching gives the session that of the window. */
function greeting({ id, cols, rows }: Target): string {
  return `\x1b]2;terseterm ${id.replace(/\p{Cc}/gu, " ")}\x07\x1b[8;${rows};${cols}t`;
}

function shellScript(target: Target): string {
  return `#!/bin/sh
rm -f -- "$0"
printf %s ${shellWord(greeting(target))}
export TERSETERM_HOME=${shellWord(target.home)} ${MARKER}=${WINDOW_MARKER}
unset TERSETERM_DAEMON NODE_OPTIONS
${[...selfCommand(), "attach", "--", target.id].map(shellWord).join(" ")} || { printf 'Enter closes this window. '; read -r _; }
`;
}

/** Not a batch file: cmd would read it in the console's code page, and act on a % in it. */
function nodeScript(target: Target): string {
  const [node, bundle] = selfCommand();
  const json = JSON.stringify;
  return `import { rmSync } from "node:fs";
rmSync(process.argv[1]);
process.stdout.write(${json(greeting(target))});
Object.assign(process.env, ${json({ TERSETERM_HOME: target.home, TERSETERM_DAEMON: "", [MARKER]: WINDOW_MARKER })});
process.argv = ${json([node, bundle, "attach", "--", target.id])};
await import(${json(pathToFileURL(bundle).href)});
`;
}
