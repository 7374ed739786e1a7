// terseterm completion: scripts for bash, zsh and fish. They ask `terseterm __complete`, so they never go out of date.

import { Argument, type Command } from "commander";
import { findDaemon } from "../../daemon/client/connect.ts";
import { callAction } from "../../engine/engine.ts";
import { TOPICS } from "../topics.ts";

/** Candidates are read line by line and quoted by the shell, so a session's name is never run as code. */
const SCRIPTS: Record<string, string> = {
  // COMP_WORDS is split at : and = too, and bash replaces only what follows the last of them.
  bash: `_terseterm() {
  local line=\${COMP_LINE:0:COMP_POINT}_ words current kept word
  read -a words <<< "$line"
  current=\${words[\${#words[@]}-1]%_}
  kept=\${current%"\${current##*[:=]}"}
  [[ $2 == *[:=]* ]] && kept=
  COMPREPLY=()
  while IFS= read -r word; do
    [[ $word == "$current"* ]] && COMPREPLY+=("$(printf %q "\${word#"$kept"}")")
  done < <(terseterm __complete "\${words[@]:1:\${#words[@]}-2}" "$current" 2>/dev/null)
}
complete -o default -F _terseterm terseterm`,
  zsh: `#compdef terseterm
_terseterm() {
  local -a found=(\${(f)"$(terseterm __complete "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _terseterm ]]; then _terseterm; else compdef _terseterm terseterm; fi`,
  fish: `function __terseterm_complete
  set -l word (commandline -ct)
  terseterm __complete (commandline -opc)[2..] "$word" 2>/dev/null | string match -r '.+'; or __fish_complete_path "$word"
end
complete -c terseterm -f -a '(__terseterm_complete)'`,
};

export function completion(program: Command): void {
  program
    .command("completion")
    .description("print a completion script, for your $SHELL unless one is named")
    .addArgument(new Argument("[shell]").choices(Object.keys(SCRIPTS)))
    .action((shell: string | undefined) =>
      console.log(SCRIPTS[shell ?? /(zsh|fish)$/.exec(process.env.SHELL ?? "")?.[0] ?? "bash"]),
    );
  program
    .command("__complete", { hidden: true })
    .argument("[words...]")
    .helpOption(false)
    .allowUnknownOption()
    .passThroughOptions()
    .action(async (words: string[]) => {
      for (const candidate of await candidates(program, words)) console.log(candidate);
    });
}

/** The last of `words` is the one being completed. */
async function candidates(program: Command, words: string[]): Promise<string[]> {
  const [name, ...rest] = words;
  const names = program.commands.map((each) => each.name()).filter((each) => !each.startsWith("_"));
  const current = rest.pop();
  if (current === undefined) return names;
  const command = program.commands.find((each) => each.name() === name || each.alias() === name);
  if (!command) return [];
  if (current.startsWith("-")) return command.options.flatMap(({ long }) => long ?? []);
  const takesValue = (word: string | undefined) =>
    command.options.some(({ long, required }) => required && long === word);
  if (takesValue(rest.at(-1))) return [];
  const argument =
    command.registeredArguments[rest.filter((word, n) => !word.startsWith("-") && !takesValue(rest[n - 1])).length];
  if (argument?.name() === "topic") return [...Object.keys(TOPICS), ...names];
  return argument?.name().startsWith("id") ? sessionIds() : (argument?.argChoices ?? []);
}

async function sessionIds(): Promise<string[]> {
  const engine = await findDaemon(process.env, true);
  if (!engine) return [];
  const { result } = await callAction(engine, { action: "list" });
  await engine.close();
  return result.kind === "list" ? result.sessions.map(({ id }) => id) : [];
}
