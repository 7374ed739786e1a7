// Does on the new terminal what cannot be done before it exists: `sh` runs a few commands, and becomes the program.

import type { Launch } from "./pty.ts";

/**
 * gpg's agent draws its passphrase dialog on this terminal, and git gives gpg no other way to learn its name.
 * On Linux the loop finds it, without the cost of running `tty`.
 */
const NAME_THE_TERMINAL = [
  '[ -n "$GPG_TTY" ] || for GPG_TTY in /dev/pts/* ""; do [ "$GPG_TTY" -ef /dev/stdin ] && break; done',
  '[ -n "$GPG_TTY" ] || GPG_TTY=$(command -p tty)',
  "export GPG_TTY",
].join("; ");
/** Variables that one `sh` or another would drop or reset, such as bash's exported functions. */
const LOST_IN_SH = /^(PS[12]|IFS|OPTIND|\d.*|\w.*\W.*)$/;

/** `more` is a command that may fail. */
export function withPrologue(launch: Launch, more = ":"): Launch {
  const { file, args, env } = launch;
  const kept = Object.entries(env)
    .filter(([name, value]) => value !== undefined && LOST_IN_SH.test(name) && !name.includes("="))
    .map(([name, value]) => `${name}=${value}`);
  // env also says why a program cannot run, where dash says `not found`. It would take a name with = for one more variable.
  const restore = file.includes("=") ? [] : ["/usr/bin/env", "--", ...kept];
  const script = `{ ${NAME_THE_TERMINAL}; ${more}; } 2>/dev/null; exec "$@"`;
  return { ...launch, file: "/bin/sh", args: ["-c", script, "sh", ...restore, file, ...args] };
}
