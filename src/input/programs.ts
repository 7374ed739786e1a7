// The one table of what is known of particular programs. Everything else goes by evidence.

import { nameOf } from "../os/shell/shell.ts";

/** What a program is recognised by. */
interface Signs {
  /** Its file's name. */
  name?: RegExp;
  prompt?: RegExp;
  /** Anywhere in the command line that starts it. */
  command?: RegExp;
  /** One command of such a line, without its quotes, its variables and its program's folder. */
  commands?: RegExp[];
  /** A line that is typed to it. */
  typed?: RegExp;
  /** A line that it prints. */
  prints?: RegExp;
}

const SSH = String.raw`ssh( -[BbcDEeFIiJLlmOoPpRSWw] [^-\s]\S*| -\S+)* [^-\s]\S*`;
const CONTAINER = "(docker|podman|nerdctl|kubectl|oc) (compose )?(exec|run|attach)";
const SUDO = String.raw`(sudo (-u \S+ )?)?`;

export const PROGRAMS = {
  // The kinds of reader.
  /** Runs commands, and its later lines can be the input of an earlier one. */
  shell: {
    name: /^(bash|zsh|fish|ksh|mksh|tcsh|csh|sh|ash|dash|pwsh|powershell)$/,
    prompt: /^\S*[$#%] $|\S@\S.*[$#%] |^PS .*> /,
  },
  /** Takes one command a line, and would misread a paste of several. */
  commands: {
    name: /^(gdb|lldb|sqlite3|psql|mysql|mariadb|redis-cli|ghci|R|lua[\d.]*|bc)$/,
    prompt: /^(\((gdb|lldb|Pdb\+*)\)|sqlite>) /,
  },
  /** Its prompt completes on a tab, even in a paste. */
  python: { prompt: /^(>>>|\.\.\.) / },
  /** A line editor when it runs no script; a script of its can be anything. */
  interpreter: { name: /^([Pp]ython[\d.]*|node|deno)$/ },
  /** An editor that takes all text for text. */
  "modeless editor": { name: /^(nano|pico|micro)$/ },
  /** A line editor that runs a paste as one piece, and shows only its last value. */
  repl: { name: /^irb$/, prompt: /^(In \[\d+\]| +\.\.\.): / },
  /** Takes Enter for Enter, however soon it comes. */
  editor: { name: /^(n?vim?(\.\w+)?|vimdiff|view|emacs.*|hx)$/ },
  /** Takes Enter for Enter too, but may end on it, and drops what it has read ahead. */
  dialog: { name: /^(less|more|man|[hb]?top|whiptail|dialog)$/ },
  /** A dialog that filters in the background, so that too soon an Enter picks from the old list. */
  finder: { name: /^(fzf|fzy|sk|peco)$/ },
  /** An input box, which takes several lines as one paste. */
  chat: { prompt: /^\s*[│┃]?\s*[>›❯]\s/ },
  /** Passes keys on to another terminal, whose mode cannot be seen. */
  relay: { name: /^(ssh|mosh.*|telnet|script|sudo|su|doas|docker|podman|nerdctl|kubectl|oc|lxc|incus|socat)$/ },
  /** A relay that draws the other terminal on its own screen. */
  multiplexer: { name: /^(tmux.*|screen|zellij)$/ },

  // How they take input.
  /** Has no line editor, or one that takes LF for Enter. */
  plainShell: { name: /^(sh|dash|ash|bash)$/ },
  /** Takes every character for text, whatever mode a command has left the terminal in. */
  noLineEditor: { name: /^dash$/ },
  /** Has a line editor, and switches it off for its `read`. */
  shellWithEditor: { name: /^(bash|zsh)$/ },
  /** The second prompt of sh, bash and zsh. */
  shellContinues: {
    prompt:
      /^((\w+ )*(heredocd?|[bd]?quote|cmdsubst|cmdand|cmdor|pipe|for|while|if|then|else|case|function|cursh|subsh))?> $/,
  },
  /** A shell's own words, which are on no PATH. */
  builtin: {
    name: /^(\.|cd|pushd|popd|source|export|unset|set|setopt|shopt|alias|declare|local|function|eval|exec|exit|logout|command|builtin|type|hash|history|read|trap|ulimit|umask|jobs|fg|bg|wait|disown|time|if|for|while|until|case|begin|and|or|not|deactivate)$/,
  },
  /** A shell's own commands that read the terminal. */
  readingBuiltin: { command: /\b(read|select|mapfile|readarray|vared)\b/ },
  /** A shell that has no way to be given a tab as text. fish has one once our start-up script has bound it. */
  noLiteralTab: {
    name: /^(pwsh|powershell|cmd|fish)$/,
    prompt: /^(PS .*>|\S+@\S+ [~/]\S*( \(.*\))?( \[.*\])?[>#]) $/,
  },
  /** Where Python or IPython begins a statement. */
  pythonStatement: { prompt: /^(>>>|In \[\d+\]:) / },
  pythonContinues: { prompt: /^\.\.\. $/ },
  /** The same in IPython too, with the indentation that it has typed itself. */
  pythonContinuesAnywhere: { prompt: /^(?:\.\.\.| +\.\.\.:) ( *)$/ },
  /** A statement that reads the next line itself. */
  askingStatement: { typed: /^(?!def |class )\S.*\b(input|getpass|readline)\(|^(input|getpass)\(/ },
  /** The browser, when its prompt is marked. It queues the lines that it is given, and drops them itself on C-c. */
  queuesLines: { prompt: /^> $/ },
  /** Takes single keys, and text only after a sign such as `/`. */
  pager: { name: /^(less|more|man|[hb]?top)$/ },
  /** Begins as a word or a path, and does more in a pager than move about or quit. */
  foreignToPager: { typed: /^(?!q|[jkfbdugGnNq ]*\r$)([a-z.][\w./]|\w+=)/ },
  /** After each key it throws away those that wait behind it. */
  dropsTypeAhead: { command: /(^|[ /])ranger( |$)/ },
  /** Takes `~` after Enter for the start of a command to itself: `~.` hangs up, and `~~` is one tilde. */
  tildeEscapes: { name: /^(ssh|mosh.*)$/ },
  /** Takes a while to start its command, and fails with 255 if it cannot. */
  remoteShell: { command: /\bssh\b/ },
  /** For a watcher: Enter, one key, or nodemon's restart. */
  watcherKey: { typed: /^(.|rs)?\r$/ },
  /** Asks the program that reads it to end. */
  quit: {
    typed:
      /^\s*([.\\/]?(exit|quit|logout|bye|q)(\(\d*\)| \d+)?;?|(.*\x1b)?(:([cw]?qa?|xa?|stop)!?|Z[ZQ]))\s*$|\w\._?exit\(\d*\);?$|[\x03\x04\x18\x1a-\x1c]$/,
  },
  /** Escape, vim's way to end, or nano's to save or end. No shell is given these. */
  editorKeys: { typed: /\x1b(:|Z[ZQ]|$)|^(:(w?q|x|cq)|ZZ\r?$)|[\x0f\x18]y?\r?$/ },
  vimQuits: { typed: /(^|[\x1b\r])(:(w?qa?|xa?|cq)!?|Z[ZQ])\r?$/ },
  vimQuitsUnsaved: { typed: /:qa?\r$/ },
  /** The keys that begin an insertion, after a few others; and the sign that one has begun. */
  vimInserts: { typed: /^([qm'fFtT].|[^:/?\r\x1biIaAoOSCc]){0,8}([iIaAoOSC]|c([cGw$]|[ia].))/, prints: /^-- INSERT / },
  vimRecords: { prints: /recording @/ },
  helixInserts: { prints: /^ INS / },
  /** Is always inserting, but in its minibuffer and its menus, for which nobody indents a line. */
  emacs: { name: /^emacs/ },
  /** How a line begins that it takes for a comment. It begins one that is opened beside it in the same way. */
  vimContinuesComment: { prompt: /^([\s\d]*)(\/\/[/!]?|#+|---?|\/?\*)( *)/ },
  vimOpensLine: { typed: /([oOS]|c[cG])$/ },
  /** May be a command to an editor, and so may end it, fail or run another program. */
  editorCommand: { typed: /^:|:[\w!%]|^\w{0,4}[/?]|Z[ZQ]|[\x00-\x08\x0e-\x1f]/ },
  /** The same in a long text, where a wait after each colon would take minutes. */
  likelyEditorCommand: { typed: /^:|:([wc]?q|x|!)|Z[ZQ]|[\x00-\x08\x0e-\x1f]/ },

  // What a command does with the lines that follow it.
  /** Takes them all, up to C-d. */
  takesText: {
    commands: [
      new RegExp(String.raw`^(sudo |${SSH} )?((cat|sort|wc|base64)( -\w*| /dev/stdin)* ?($|[>|])|tee\b|dd of=)[^<]*$`),
    ],
  },
  /** A shell's command would be at home in it, or be taken as keys. */
  opensShellOrEditor: {
    commands: [
      new RegExp(String.raw`^((?!.* -f?N)${SSH}( -\S+)*$|ssh( .*)? -[46AaCqvXYt]*t\b)`),
      new RegExp(String.raw`^(${CONTAINER}.* -\w*(it|ti)\b|mosh |telnet |${SUDO}s?ftp( |$)(?!.*(-b |<)))`),
      /^(su( -\S*)*( \w+)?|sudo( -u \S+)? (-[is]|su\b.*)|script( .*)?)$/,
      /^(sudo )?(n?vim?|ed|nano|pico|micro|emacs|hx)( |$)/,
    ],
  },
  /** Is a shell in another place or with other settings, where the next command would mean something else. */
  entersShell: {
    commands: [
      /^(((sudo|doas|pkexec)( -u \S+| -\w+)*|-[Ciu]( \S+)*|.* --|.*\b(\w*chroot|exec|run|nsenter|unshare)\b[^|<]*) )?(\S*\/)?(ba|z|fi|da|k|a)?sh( -[eilx]+| --(login|norc|noprofile))*$/,
      /^(sudo )?([\w-]*chroot( -\S+)* \S+|newgrp \S+|(nsenter|unshare|wsl)( -\S+| \d+)*|nix-shell(?!.* --(run|command) ).*)$/,
      /^(vagrant|minikube|gcloud compute|multipass|limactl|distrobox|toolbox|adb|nix|poetry|pipenv) (ssh|shell|enter|develop)( --?\S+)*( \S+)?( --?\S+)*$/,
    ],
  },
  opensRepl: {
    commands: [
      new RegExp(String.raw`^${SUDO}(python[\d.]*|ipython|node|deno|irb|ghci|R|bc|lua[\d.]*)( -(?![mc])[-\w]+)*$`),
      /^python[\d.]* (-i \S+|-m ?(IPython|asyncio|code))$/,
      new RegExp(
        String.raw`^${SUDO}((sqlite3|(gdb|lldb)(?!.* --?batch\b))( -\S+)*( \S+)?|gdb( -(?!-?batch)\S+)* --args .*)$`,
      ),
      // The same behind a runner, and the REPLs of frameworks.
      /^(uv|poetry|pipenv|npx|bundle|conda) (?!.*\b(install|add|remove) ).*\b(i?python[\d.]*|node|irb)$/,
      /^(?!(git|rm|mv|cp|export|env) )\S+ .*(-m ?i?pdb\b|\b((db)?shell|console|repl)$)/,
      new RegExp(
        String.raw`^${SUDO}(psql|mysql|mariadb|mongosh)(?![\w.])(?!.*( -[ABNXqst]*[cefl]\b| --(eval|command|execute)|<))`,
      ),
      /^redis-cli( -[hpn] \S+)*$/,
    ],
  },
  /** Leaves the choice of an editor to the user's settings. */
  opensEditor: { command: /\bgit .*\b(commit|rebase|merge|pull|revert|cherry-pick|tag)\b/ },
  /** Reads its first line at once, and then may end. */
  readsALine: { command: /^\s*(\w+=\S* )*(read\b|head( -\w+| \d+)* *($|[>|;&]))[^<]*$/ },
  /** Whatever names it is given, and whether or not it fails, no later line can have been meant for it. */
  neverAsks: {
    command:
      /^(ls|cd|which|type|command -v|test|\[|grep|rg|find|mkdir|touch|diff|echo) (?!.*[|;&])|^cat( [\w./][^\s>|;&]*)+$|^(ls|ps|cat|env|git) [^|;&]*\| ?(grep|rg) [^|;&]*$|^\S+ (--version|--help|-V)$|^node (-v$|--test\b)/,
  },
  /** Has a time limit. */
  endsByItself: { command: /(^|[\s;&|(])g?timeout\s|^\s*sleep \S+\s*$/ },
  /** Listens on a port in order to pass the terminal's lines on. */
  servesTheTerminal: { command: /\b(nc|ncat|netcat|socat)\b/ },
  /** Only runs the rest of its command. */
  wrapper: { command: /(exec|command|env|time|nice|rlwrap|timeout \d\S*) (?!\|)/ },
  /** Everyday tools with an argument. For those whose names are words too, it is an option, a path or a usual target: `make it so` is text. */
  everydayTool: {
    commands: [
      /^(sudo )?((git|npm|npx|pnpm|yarn|cargo|curl|docker|kubectl|cd|ls|rm|python3?|pytest|pip3?) \S|(ls|pwd|yarn)\s*$)/,
      /^(sudo )?(cat|cp|mv|grep|tar|sed|head|tail|mkdir|chmod|find|make|node|go) (-\w|\S*[./]\w)/,
      /^(sudo )?(make|go) (test|build|install|clean|check|all)\s*$/,
      /^(sudo )?(echo \S|chmod [0-7]{3}|chmod \w*\+|ps aux|export \w+=)/,
    ],
  },

  // What they print.
  /** The text of files, or of changes to them. Its status says only whether it found any. */
  printsFiles: { commands: [/^(cat|head|tail|sed|nl|[ef]?grep|rg|jq|git( --?\S+)* (diff|show|log|grep|status))( |$)/] },
  /** The same for names and counts, which as a rule are few. */
  printsNames: { commands: [/^(ls|find(?!.* -exec)|tree|wc|sort|uniq|cut|xargs cat)( |$)/] },
  /** Nothing, or a heading. */
  silent: {
    commands: [
      /^(cd|echo|printf|pwd|export|source|\.|set|true|mkdir|touch|rm|cp|mv|sed -i\S*|cat [^|]*(?<!2)>.*)( [^|]*)?$/,
    ],
  },
  /** Nothing, but it passes a verdict on what the others have printed. */
  givesStatus: { commands: [/^(exit|false|return)( |$)/] },
  /** Echoes the script that it runs, behind the last frame of its spinner. */
  packageManager: { command: /\b(npm|pnpm|yarn|bun) /, prints: /^\W?[>$] (.+)/ },
  /** Watches a file, but only to follow it. */
  follower: { command: /\btail\b/ },
  /** Node and watchexec name their command where other watchers name a change, and say no word of waiting. */
  runEnds: { prints: /^(completed|failed) running ['"]|^\[finished running\b/i },
  watchexecRuns: { prints: /^\[Running\b/i },
  nodeRestarts: { prints: /^Restarting ['"]/ },
  nodeRestarted: { prints: /^Restarted at \d/ },
  /** An agent offers to be interrupted, or has queued a prompt. A dialog offers `esc to cancel` with no count of seconds. */
  agentAtWork: { prints: /\besc (again )?(to )?interrupt\b|\(esc to cancel, \d|^\W*queued [(·]/i },
  /** vitest's totals, with its usual reporter. It shows an agent only what failed tests have logged. */
  hidesLogs: { command: /^(?!.*--reporter).*test/is, prints: /^ Test Files {2}\d+ passed / },
  /** vim's numbered errors, and a search that has failed in less or nano. */
  viewerComplains: { prints: /^(E\d+: |Pattern not found\b)/ },
  nanoComplains: { prints: /^ *\[ .* not found \]$/ },
  /** A percentage alone in a box, as dialog and whiptail show work. */
  gauge: { prints: /^[ │]*│ +\d{1,3}% +│[ │]*$/ },
  /** jdb and Node's debugger come back to a prompt while their program runs. These are the last two rows. */
  debuggeeRuns: { prints: /^(\S+\[\d+\]|debug>) (c|cont|n|next|s|step( up|i)?|o|out)\n(debug)?>$/ },
  /** Deno throws away what is typed in the first moments of its question. */
  dropsEarlyInput: { prompt: /^┗ Allow\? / },
  /** Codex shows what looks like its prompt for seconds before it takes input. From 0.177 on, a report follows. */
  splash: { prints: /^\s*>_ OpenAI Codex \(v(0\.(17[7-9]|1[89]\d|[2-9]\d\d)|[1-9])/ },
} satisfies Record<string, Signs>;

/** A reader is of the first kind that fits. */
const KINDS = [
  "shell",
  "commands",
  "python",
  "interpreter",
  "modeless editor",
  "repl",
  "editor",
  "dialog",
  "finder",
  "chat",
  "relay",
  "multiplexer",
] as const;
export type Kind = (typeof KINDS)[number];

/** No prompt is longer, and a pattern is not worth running over a megabyte of output. */
export const LONGEST_PROMPT = 300;

export function kindOfProgram(path: string | undefined): Kind | undefined {
  return kindBy("name", nameOf(path ?? ""));
}

export function kindOfPrompt(text: string): Kind | undefined {
  return text.length > LONGEST_PROMPT ? undefined : kindBy("prompt", text);
}

export function isDialog(kind: Kind | undefined): boolean {
  return kind === "dialog" || kind === "finder";
}

function kindBy(sign: "name" | "prompt", text: string): Kind | undefined {
  return KINDS.find((kind) => (PROGRAMS[kind] as Signs)[sign]?.test(text));
}
