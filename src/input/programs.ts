// All that is known of particular programs, by their names and by their prompts. Everything else goes by evidence.

import { nameOf } from "../os/shell/shell.ts";

/**
 * `shell`: runs commands, and its later lines can be the input of an earlier one.
 * `commands`: takes one command a line, and would misread a paste of several.
 * `python`: its prompt completes on a tab, even in a paste.
 * `interpreter`: a line editor when it runs no script; a script of its can be anything.
 * `editor`: takes Enter for Enter, however soon it comes. `modeless editor`: and all text for text.
 * `chat`: an input box, which takes several lines as one paste.
 */
export type Kind = "shell" | "commands" | "python" | "interpreter" | "editor" | "modeless editor" | "chat";

const PROGRAMS: { kind: Kind; name?: RegExp; prompt?: RegExp }[] = [
  {
    kind: "shell",
    name: /^(bash|zsh|fish|ksh|mksh|tcsh|csh|sh|ash|dash|pwsh|powershell)$/,
    prompt: /^\S*[$#%] $|\S@\S.*[$#%] |^PS .*> /,
  },
  {
    kind: "commands",
    name: /^(gdb|lldb|sqlite3|psql|mysql|mariadb|redis-cli|ghci|R|lua[\d.]*|bc)$/,
    prompt: /^(\((gdb|lldb|Pdb\+*)\)|sqlite>) /,
  },
  { kind: "python", prompt: /^(>>>|\.\.\.) / },
  { kind: "interpreter", name: /^([Pp]ython[\d.]*|node|deno)$/ },
  { kind: "modeless editor", name: /^(nano|pico|micro)$/ },
  {
    kind: "editor",
    name: /^(n?vim?(\.\w+)?|view|emacs.*|hx|less|more|man|[hb]?top|fzf|irb|whiptail|dialog)$/,
    prompt: /^In \[\d+\]: /,
  },
  { kind: "chat", prompt: /^\s*[│┃]?\s*[>›❯]\s/ },
];

/** No prompt is longer, and a pattern is not worth running over a megabyte of output. */
export const LONGEST_PROMPT = 300;

export function kindOfProgram(path: string | undefined): Kind | undefined {
  const given = nameOf(path ?? "");
  return PROGRAMS.find(({ name }) => name?.test(given))?.kind;
}

export function kindOfPrompt(text: string): Kind | undefined {
  return text.length > LONGEST_PROMPT ? undefined : PROGRAMS.find(({ prompt }) => prompt?.test(text))?.kind;
}
