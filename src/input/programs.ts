// All that is known of particular programs, by their names and by their prompts. Everything else goes by evidence.

import { nameOf } from "../os/shell/shell.ts";

/**
 * `shell`: runs commands, and its later lines can be the input of an earlier one.
 * `commands`: takes one command a line, and would misread a paste of several.
 * `python`: its prompt completes on a tab, even in a paste.
 * `interpreter`: a line editor when it runs no script; a script of its can be anything.
 * `repl`: a line editor that runs a paste as one piece, and shows only its last value.
 * `editor`: takes Enter for Enter, however soon it comes. `modeless editor`: and all text for text.
 * `dialog`: takes Enter for Enter too, but may end on it, and drops what it has read ahead.
 * `finder`: a dialog that filters in the background, so that too soon an Enter picks from the old list.
 * `chat`: an input box, which takes several lines as one paste.
 * `relay`: passes keys on to another terminal, whose mode cannot be seen. `multiplexer`: and draws that one on its own screen.
 */
export type Kind =
  | "shell"
  | "commands"
  | "python"
  | "interpreter"
  | "repl"
  | "editor"
  | "modeless editor"
  | "dialog"
  | "finder"
  | "chat"
  | "relay"
  | "multiplexer";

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
  { kind: "repl", name: /^irb$/, prompt: /^(In \[\d+\]| +\.\.\.): / },
  { kind: "editor", name: /^(n?vim?(\.\w+)?|view|emacs.*|hx)$/ },
  { kind: "dialog", name: /^(less|more|man|[hb]?top|whiptail|dialog)$/ },
  { kind: "finder", name: /^(fzf|fzy|sk|peco)$/ },
  { kind: "chat", prompt: /^\s*[│┃]?\s*[>›❯]\s/ },
  { kind: "relay", name: /^(ssh|mosh.*|telnet|script|sudo|su|doas|docker|podman|nerdctl|kubectl|oc|lxc|incus|socat)$/ },
  { kind: "multiplexer", name: /^(tmux.*|screen|zellij)$/ },
];

/** A prompt that asks for one answer, which it may offer: `Name: `, `Port [80] `, `? Folder › src`. A REPL's ends in a sign. */
export const QUESTION = /^\s*\? |^(?!.*[>*$#%❯›»]\s*$).*[:?\])]( |$)/;

/** Where Python or IPython begins a statement. */
export const PYTHON_STATEMENT = /^(>>>|In \[\d+\]:) /;

/** Shells that have no line editor, or one that takes LF for Enter. */
export const PLAIN_SHELL = /^(sh|dash|ash|bash)$/;

/** The second prompt of sh, bash and zsh. */
export const SHELL_CONTINUES =
  /^((\w+ )*(heredocd?|[bd]?quote|cmdsubst|cmdand|cmdor|pipe|for|while|if|then|else|case|function|cursh|subsh))?> $/;

/** The browser's prompt, when it is marked. It queues the lines that it is given, and drops them itself on C-c. */
export const QUEUES_LINES = /^> $/;

/** A line that is for a watcher: Enter, one key, or nodemon's restart. */
export const WATCHER_KEY = /^(.|rs)?\r$/;

/** A command with a time limit. */
export const ENDS_BY_ITSELF = /(^|[\s;&|(])g?timeout\s|^\s*sleep \S+\s*$/;

/** These leave the choice of an editor to the user's settings. */
export const OPENS_EDITOR = /\bgit .*\b(commit|rebase|merge|pull|revert|cherry-pick|tag)\b/;

/** These listen on a port in order to pass the terminal's lines on. */
export const SERVES_THE_TERMINAL = /\b(nc|ncat|netcat|socat)\b/;

/** These take single keys, and text only after a sign such as `/`. A `foreign` line begins as a word or a path, and does more than move about or quit. */
export const PAGER = { name: /^(less|more|man|[hb]?top)$/, foreign: /^(?!q|[jkfbdugGnNq ]*\r$)([a-z.][\w./]|\w+=)/ };

/** Shells that have no way to be given a tab as text. fish has one once our start-up script has bound it. */
export const NO_LITERAL_TAB = {
  name: /^(pwsh|powershell|cmd|fish)$/,
  prompt: /^(PS .*>|\S+@\S+ [~/]\S*( \(.*\))?( \[.*\])?[>#]) $/,
};

/** Takes `~` after Enter for the start of a command to itself: `~.` hangs up, and `~~` is one tilde. */
export const TILDE_ESCAPES = /^(ssh|mosh.*)$/;

/** What a command in a shell does with the lines that follow it. `text`: takes them all, up to C-d. `session`: is a shell, a REPL or an editor. */
export type Opens = "text" | "session";

const SSH = String.raw`ssh( -[BbcDEeFIiJLlmOoPpRSWw] [^-\s]\S*| -\S+)* [^-\s]\S*`;
const CONTAINER = "(docker|podman|nerdctl|kubectl|oc) (compose )?(exec|run|attach)";
const SUDO = String.raw`(sudo (-u \S+ )?)?`;
const TAKES_TEXT = new RegExp(
  String.raw`^(sudo |${SSH} )?((cat|sort|wc|base64)( -\w*| /dev/stdin)* ?($|[>|])|tee\b|dd of=)[^<]*$`,
);
/** Each of these is tried on a command's words, without their quotes. A shell's command would be at home in them, or be taken as keys. */
const SHELLS_AND_EDITORS = [
  new RegExp(String.raw`^((?!.* -f?N)${SSH}( -\S+)*$|ssh( .*)? -[46AaCqvXYt]*t\b)`),
  new RegExp(String.raw`^(${CONTAINER}.* -\w*(it|ti)\b|mosh |telnet |${SUDO}s?ftp( |$)(?!.*(-b |<)))`),
  /^(su( -\S*)*( \w+)?|sudo( -u \S+)? (-[is]|su\b.*)|script( .*)?)$/,
  /^(sudo )?(n?vim?|ed|nano|pico|micro|emacs|hx)( |$)/,
];
const REPLS = [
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
];

const BEFORE_COMMENT = /^((?:[^'"#\\]|\\.|'[^']*'|"[^"]*"|(?<=\S)#)*)(?<!\S)#/;
const WHOLE_WORD = /'[^';&]*'|"[^";&]*"|\$\([^();&]*\)|\$\{\w+\}/g;
/** Variables, programs that only run the rest, and a folder. */
const LEAD = /^(\w+=\S* |(exec|command|env|time|nice|rlwrap|timeout \d\S*) (?!\|))*(\S*\/(?=\w+(\.\d+)?( |$)))?/;
const SUBSHELL = /^\s*\(([^()]*)\)(?=\s*($|;|&&))/;
/** What leaves a session its keyboard: a copy of its output, or a command for when it fails. */
const AFTER_SESSION = /( 2>&1)? ?(\|\|.*|\| ?tee\b.*)?$/;
const OPEN_BLOCK = /['"<({]|\b(do|then)\b/;
/** Whatever names it is given, and whether or not it fails, no later line can have been meant for it. */
const NEVER_ASKS =
  /^(ls|cd|which|type|command -v|test|\[|grep|rg|find|mkdir|touch|diff|echo) (?!.*[|;&])|^cat( [\w./][^\s>|;&]*)+$|^(ls|ps|cat|env|git) [^|;&]*\| ?(grep|rg) [^|;&]*$|^\S+ (--version|--help|-V)$|^node (-v$|--test\b)/;
/** A command that reads its first line at once, and then may end. */
const READS_A_LINE = /^\s*(\w+=\S* )*(read\b|head( -\w+| \d+)* *($|[>|;&]))[^<]*$/;
/** Everyday tools with an argument. For those whose names are words too, it is an option, a path or a usual target: `make it so` is text. */
const COMMAND_LINES = [
  /^(sudo )?((git|npm|npx|pnpm|yarn|cargo|curl|docker|kubectl|cd|ls|rm|python3?|pytest|pip3?) \S|(ls|pwd)\s*$)/,
  /^(sudo )?(cat|cp|mv|grep|tar|sed|head|tail|mkdir|chmod|find|make|node|go) (-\w|\S*[./]\w)/,
  /^(sudo )?(make|go) (test|build|install|clean|check|all)\s*$/,
  /^(sudo )?(echo \S|chmod [0-7]{3}|chmod \w*\+|ps aux|export \w+=)/,
  // Any other program, by a shell's syntax: a script with an argument, an option straight after the name, a pipe.
  /^\.\.?\/\S+( -|\.sh\s)|^[a-z][\w.-]* -[a-zA-Z]|^[a-z./][\w./-]* (\S+ )*(\| [a-z]|2>)/,
];
/** `npm package for dates` only begins like one. */
const PROSE = /^[\p{L} ,]+ (for|the|and|to|of|with|an?|is) /u;
/** A line that asks the program that reads it to end. */
const LEAVES =
  /^\s*([.\\/]?(exit|quit|logout|bye|q)(\(\d*\)| \d+)?;?|(.*\x1b)?(:([cw]?qa?|xa?|stop)!?|Z[ZQ]))\s*$|\w\._?exit\(\d*\);?$|[\x03\x04\x18\x1a-\x1c]$/;
/** A line that may be a command to an editor, and so may end it or run another program. */
const EDITOR_COMMAND = /:[\w!%]|Z[ZQ]|[\x00-\x08\x0e-\x1f]/;
/** The same in a long text, where a wait after each colon would take minutes. */
const LIKELY_EDITOR_COMMAND = /^:|:([wc]?q|x|!)|Z[ZQ]|[\x00-\x08\x0e-\x1f]/;
/** A statement that reads the next line itself. */
const ASKS = /^(?!def |class )\S.*\b(input|getpass|readline)\(|^(input|getpass)\(/;

/** No prompt is longer, and a pattern is not worth running over a megabyte of output. */
export const LONGEST_PROMPT = 300;
export const LONGEST_COMMAND = 2000;

export function kindOfProgram(path: string | undefined): Kind | undefined {
  const given = nameOf(path ?? "");
  return PROGRAMS.find(({ name }) => name?.test(given))?.kind;
}

export function isDialog(kind: Kind | undefined): boolean {
  return kind === "dialog" || kind === "finder";
}

export function kindOfPrompt(text: string): Kind | undefined {
  return text.length > LONGEST_PROMPT ? undefined : PROGRAMS.find(({ prompt }) => prompt?.test(text))?.kind;
}

/** By the last command of `line`, or by an earlier one that takes text, as in `cat > run.sh && chmod +x run.sh`. */
export function whatOpens(line: string): Opens | undefined {
  return whatOneOpens(commandsIn(line).at(-1) ?? "") ?? (surelyTakesText(line) ? "text" : undefined);
}

/** One of its commands does. */
export const surelyTakesText = (line: string) => hasCommand(line, (command) => whatOneOpens(command) === "text");

/** Which of these one of its commands starts, whatever is to follow it or to get its output. */
export function sessionIn(line: string): "repl" | "shell or editor" | undefined {
  const has = (patterns: RegExp[]) =>
    hasCommand(line.replace(SUBSHELL, "$1"), (command) =>
      isOneOf(patterns, plainCommand(command.replace(AFTER_SESSION, ""))),
    );
  return has(SHELLS_AND_EDITORS) ? "shell or editor" : has(REPLS) ? "repl" : undefined;
}

/** That command stands in no quotes, nor in a block whose input may be redirected. */
function hasCommand(line: string, test: (command: string) => boolean): boolean {
  const commands = commandsIn(line);
  const upTo = commands.slice(0, commands.findIndex(test) + 1);
  return upTo.length > 0 && !OPEN_BLOCK.test(upTo.join(";").replace(WHOLE_WORD, ""));
}

export function lastCommandOf(line: string): string[] {
  return plainCommand(commandsIn(line).at(-1) ?? "").split(" ");
}

function commandsIn(line: string): string[] {
  if (line.length > LONGEST_COMMAND) return [];
  const list = BEFORE_COMMENT.exec(line)?.[1] ?? line;
  return list.trimEnd().endsWith("&") ? [] : list.split(/&&|;(?=\s*\S)/);
}

/** Without its quotes, its variables, the words that only run it, and its program's folder. */
function plainCommand(text: string): string {
  const words = text.replace(/['"]/g, "").trim().replace(/\s+/g, " ");
  return words.replace(LEAD, (lead) => (/>/.test(lead) ? lead : ""));
}

function whatOneOpens(text: string): Opens | undefined {
  const command = plainCommand(text);
  if (TAKES_TEXT.test(command)) return "text";
  return isOneOf(SHELLS_AND_EDITORS, command) || isOneOf(REPLS, command) ? "session" : undefined;
}

function isOneOf(patterns: RegExp[], command: string): boolean {
  return patterns.some((pattern) => pattern.test(command)) && !neverAsks(command);
}

export function neverAsks(command: string): boolean {
  return command.length <= LONGEST_COMMAND && NEVER_ASKS.test(command);
}

/** The word that ends the here-document which `line` begins. */
export function heredocEndOf(line: string): string | undefined {
  if (line.length > LONGEST_COMMAND || line.includes("((")) return undefined;
  return /^(?:[^'"<#\\]|\\.|'[^']*'|"[^"]*"|"\$\(|<(?!<))*<<-?\s*['"\\]?([\w.-]+)/.exec(line)?.[1];
}

export function readsALine(line: string): boolean {
  return line.length <= LONGEST_COMMAND && READS_A_LINE.test(line);
}

export function looksLikeCommand(line: string): boolean {
  const start = line.slice(0, LONGEST_PROMPT);
  return COMMAND_LINES.some((pattern) => pattern.test(start)) && !PROSE.test(start);
}

export function leaves(line: string): boolean {
  return LEAVES.test(line.slice(-LONGEST_PROMPT));
}

export function mayCommandEditor(line: string, inLongText: boolean): boolean {
  return (inLongText ? LIKELY_EDITOR_COMMAND : EDITOR_COMMAND).test(line);
}

/** After `line`, somebody else may be reading. */
export function handsOver(line: string): boolean {
  return leaves(line) || ASKS.test(line.slice(0, LONGEST_COMMAND));
}
