// Reads a shell's command line, to tell what it will do with the lines that follow it, and what it will print.

import type { LogFacts } from "../protocol/results.ts";
import { LONGEST_PROMPT, PROGRAMS } from "./programs.ts";

/** `text`: takes them all, up to C-d. `session`: is a shell, a REPL or an editor. */
export type Opens = "text" | "session";

export const LONGEST_COMMAND = 2000;

const BEFORE_COMMENT = /^((?:[^'"#\\]|\\.|'[^']*'|"[^"]*"|(?<=\S)#)*)(?<!\S)#/;
const WHOLE_WORD = /'[^';&]*'|"[^";&]*"|\$\([^();&]*\)|\$\{\w+\}/g;
/** Variables, programs that only run the rest, and a folder. */
const LEAD = new RegExp(String.raw`^(\w+=\S* |${PROGRAMS.wrapper.command.source})*(\S*/(?=\w+(\.\d+)?( |$)))?`);
const QUOTED = /'[^']*'|"(?:[^"\\]|\\.)*"/g;
const HEREDOC = /<<-?\s*['"\\]?([\w.-]+)['"]?(.*)[\s\S]*?(?:\n\W*\1$|(?![\s\S]))/gm;
/** What opens or closes a block, and a comment. */
const BLOCK_WORDS = /^\s*(?:for .*|done\b|fi\b|do |then |#.*|[({}])|\)\s*$/g;
const SUBSHELL = /^\s*\(([^()]*)\)(?=\s*($|;|&&))/;
/** What leaves a session its keyboard: a copy of its output, or a command for when it fails. */
const AFTER_SESSION = /( 2>&1)? ?(\|\|.*|\| ?tee\b.*)?$/;
const OPEN_BLOCK = /['"<({]|\b(do|then)\b/;
/** A script with an argument, an option straight after the name, a pipe. */
const SHELL_SYNTAX = /^\.\.?\/\S+( -|\.sh\s)|^[a-z][\w.-]* -[a-zA-Z]|^[a-z./][\w./-]* (\S+ )*(\| [a-z]|2>)/;
const FIRST_WORD = /^[ (]*(?:\w+=\S* +)*([\w./~-]{2,})[ ;\r]/;
const PROGRAM_PATH = /^(\.\.?|~)\/|\/bin\//;
const BARE_FIRST_WORD = /^\s*([\w.+-]+)[\s>](?!\s*\(\))/;
const NAMES_HOST = /:\/\/|\blocalhost\b|\b127\.0\.0\.1\b/;
const CLIENT = /^\s*((curl|https?|xh|jq|head|tail|grep|cut|wc)\b|echo\s*$|$)/;
const SAVES = /(>(?!&)|\s-[a-zA-Z]*[oO]\b|--output\b)(?! ?\/dev\/null)/;
/** `npm package for dates` only begins like one. */
const PROSE = /^[\p{L} ,]+ (for|the|and|to|of|with|an?|is) /u;

/** It names a host, as `curl localhost:3000` does. */
export const requestsHost = (line = "") => NAMES_HOST.test(line);

/** It makes such requests and saves nothing, so it is no edit. */
export const onlyRequests = (line = "") =>
  requestsHost(line) && line.split(/[;|\n]|&&/).every((part) => CLIENT.test(part) && !SAVES.test(part));

/** By the last command of `line`, or by an earlier one that takes text, as in `cat > run.sh && chmod +x run.sh`. */
export function whatOpens(line: string): Opens | undefined {
  return whatOneOpens(commandsIn(line).at(-1) ?? "") ?? (surelyTakesText(line) ? "text" : undefined);
}

/** One of its commands does. */
export const surelyTakesText = (line: string) => hasCommand(line, (command) => whatOneOpens(command) === "text");

/** By its last command. Only its failure matters: where it works, it is seen to be a shell. */
export const entersShell = (line: string) => isOneOf(PROGRAMS.entersShell.commands, lastCommandOf(line).join(" "));

/** Which of these one of its commands starts, whatever is to follow it or to get its output. */
export function sessionIn(line: string): "repl" | "shell or editor" | undefined {
  const has = (patterns: RegExp[]) =>
    hasCommand(line.replace(SUBSHELL, "$1"), (command) =>
      isOneOf(patterns, plainCommand(command.replace(AFTER_SESSION, ""))),
    );
  return has(PROGRAMS.opensShellOrEditor.commands)
    ? "shell or editor"
    : has(PROGRAMS.opensRepl.commands)
      ? "repl"
      : undefined;
}

/** That command stands in no quotes, nor in a block whose input may be redirected. */
function hasCommand(line: string, test: (command: string) => boolean): boolean {
  const commands = commandsIn(line);
  const upTo = commands.slice(0, commands.findIndex(test) + 1);
  return upTo.length > 0 && !OPEN_BLOCK.test(upTo.join(";").replace(WHOLE_WORD, ""));
}

/** Where in these lines a command lists data, if one does. */
export function listersIn(lines: string[]): LogFacts["lists"] {
  const { printsFiles, printsNames, silent, givesStatus } = PROGRAMS;
  const commands = lines
    .map((line) => line.slice(0, LONGEST_COMMAND).replace(HEREDOC, "$2").replace(QUOTED, "x"))
    .flatMap((line) => line.split(/&&|\|\||[;\n]/))
    .map((command) => plainCommand(command.replace(BLOCK_WORDS, "")))
    .filter((command) => command && !matchesOne(silent.commands, command));
  if (commands.some((command) => matchesOne(givesStatus.commands, command))) return undefined;
  const lists = (command: string) =>
    command.split("|").every((part) => matchesOne([...printsFiles.commands, ...printsNames.commands], part.trim()));
  const [first = false, last = false] = [commands, commands.toReversed()].map((inOrder) => {
    const other = inOrder.findIndex((command) => !lists(command));
    return inOrder.slice(0, other < 0 ? undefined : other).some((command) => matchesOne(printsFiles.commands, command));
  });
  const only = commands.length > 0 && commands.every(lists);
  return first || last || only ? { first, last, only } : undefined;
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
  if (matchesOne(PROGRAMS.takesText.commands, command)) return "text";
  return isOneOf(PROGRAMS.opensShellOrEditor.commands, command) || isOneOf(PROGRAMS.opensRepl.commands, command)
    ? "session"
    : undefined;
}

function isOneOf(patterns: RegExp[], command: string): boolean {
  return matchesOne(patterns, command) && !neverAsks(command);
}

function matchesOne(patterns: RegExp[], command: string): boolean {
  return patterns.some((pattern) => pattern.test(command));
}

export function neverAsks(command: string): boolean {
  return command.length <= LONGEST_COMMAND && PROGRAMS.neverAsks.command.test(command);
}

/** The word that ends the here-document which `line` begins. */
export function heredocEndOf(line: string): string | undefined {
  if (line.length > LONGEST_COMMAND || line.includes("((")) return undefined;
  return /^(?:[^'"<#\\]|\\.|'[^']*'|"[^"]*"|"\$\(|<(?!<))*<<-?\s*['"\\]?([\w.-]+)/.exec(line)?.[1];
}

export function readsALine(line: string): boolean {
  return line.length <= LONGEST_COMMAND && PROGRAMS.readsALine.command.test(line);
}

/** Weaker than `looksLikeCommand`, since `test` and `node` are answers too. `isInstalled` knows the programs on the PATH. */
export function namesProgram(line: string, isInstalled: (name: string) => boolean): boolean {
  const name = FIRST_WORD.exec(line.slice(0, LONGEST_PROMPT))?.[1];
  return (
    name !== undefined &&
    name !== "yes" &&
    (PROGRAM_PATH.test(name) || PROGRAMS.builtin.name.test(name) || isInstalled(name))
  );
}

/** Its first word is no program, so a shell could run it only as an alias or a function. */
export function namesNoProgram(line: string, isInstalled: (name: string) => boolean): boolean {
  const name = BARE_FIRST_WORD.exec(line.slice(0, LONGEST_PROMPT))?.[1];
  return name !== undefined && !PROGRAMS.builtin.name.test(name) && !looksLikeCommand(line) && !isInstalled(name);
}

export function looksLikeCommand(line: string): boolean {
  const start = line.slice(0, LONGEST_PROMPT);
  return [...PROGRAMS.everydayTool.commands, SHELL_SYNTAX].some((pattern) => pattern.test(start)) && !PROSE.test(start);
}
