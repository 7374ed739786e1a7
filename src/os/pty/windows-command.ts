// Windows passes a program one string, not a list. This makes the string that the program splits back into the list.

import { CallError, quote } from "../../protocol/errors.ts";
import { windowsTool } from "../run.ts";
import { variable, which } from "../shell/which.ts";
import type { System } from "../system.ts";
import type { Launch } from "./pty.ts";

/** CreateProcess's limit, less the NUL and the quotes around the program. */
const COMMAND_LINE_CHARS = 32_767 - 4;

/** `file` is a full path, as node-pty would search our own PATH; `line` is what follows it. */
export function windowsCommand(
  { file: name, args, env, cwd }: Pick<Launch, "file" | "args" | "env" | "cwd">,
  system: System,
): { file: string; line: string } {
  const found = which(name, env, cwd, system) ?? name;
  // A batch file is run by cmd, which has rules of its own.
  const { file, line } = /\.(bat|cmd)$/i.test(found)
    ? {
        file: windowsTool("cmd", variable(env, "SystemRoot")),
        line: `/d /v:off /s /c "${[found, ...args].map(batchWord).join(" ")}"`,
      }
    : { file: found, line: args.map(windowsWord).join(" ") };
  if (file.length + line.length > COMMAND_LINE_CHARS) {
    throw new CallError(
      "over Windows' limit of 32,767 characters for a command line (about 12,000 of command); put it in a script",
    );
  }
  return { file, line };
}

/** By the C runtime's rules. node-pty's own quoting splits an argument that starts and ends with a quote. */
function windowsWord(text: string): string {
  if (/^[^\s"]+$/.test(text)) return text;
  return `"${text.replace(/(\\*)"/g, '$1$1\\"').replace(/(\\+)$/, "$1$1")}"`;
}

/** Between quotes cmd acts only on these. */
function batchWord(text: string): string {
  if (/["%\r\n]/.test(text))
    throw new CallError(
      `a batch file cannot be given ${quote(text)}: cmd acts on quotes, % and line ends; use command`,
    );
  return /^[\w./:@+-]+$/.test(text) ? text : `"${text.replace(/(\\+)$/, "$1$1")}"`;
}
