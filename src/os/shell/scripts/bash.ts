// bash's start-up script: reads the user's files, keeps history off disk, and marks prompts whatever those files do.
//
// It comes as `--rcfile`, or as the first PROMPT_COMMAND of a bash that reads no such file. TERSETERM_READ then lists
// the user's files that are to be read: `profile`, `bashrc`, both or none. It keeps to what bash 3.2 has.

import { NO_HISTORY_LINK } from "../../home.ts";
import { INTERCEPT } from "./nested.ts";
import { COMMAND_STARTS, commandEnded, MORE_WANTED, PROMPT_BEGINS, PROMPT_DRAWN, script } from "./script.ts";

/**
 * Each hook's stderr is closed off, which hides it from `set -x`. `&& :` keeps a status from `set -e` and ERR traps.
 *
 * Those in variables are parsed each time that they run, and a typo can leave bash 5.2's parser broken. After one within
 * `[[` it rejects the next `[[`, so they have none. After one within `$(`, the next quote overwrites its memory, so they
 * have none until another syntax error has reset it.
 */
const HOOKS = script`
__terseterm_first='{ __terseterm_done && :; } 2>/dev/null'
__terseterm_last='{ __terseterm_prompt && :; [ -z "$__terseterm_resting" ] || eval "$__terseterm_wake"; } 2>/dev/null'
# The next command is to find $_ unchanged. Any assignment empties it, and case, unlike a command, does not set it afterwards.
__terseterm_trap='{ __terseterm_word=$_; __terseterm_before || trap - DEBUG; __terseterm_nothing=; case $\{_:=$__terseterm_word} in esac; } 2>/dev/null'
__terseterm_wake='__terseterm_resting=; [ -n "$(trap -p DEBUG)" ] || trap "$__terseterm_trap" DEBUG'
__terseterm_done() {
  __terseterm_status=$? __terseterm_count=0
  [[ $BASH_VERSION != 5.2.* ]] || command eval ')' || :
  export HISTFILE=$__terseterm_history
  return "$__terseterm_status"
}
# A local variable cannot hide one that is read-only, so none has a common name.
__terseterm_prompt() {
  local __last=$? __begins='\[\033${PROMPT_BEGINS}\007\]' __drawn='\[\033${PROMPT_DRAWN}\007\]'
  local __more='\[\033${MORE_WANTED}\007\]' __starts='\033${COMMAND_STARTS}\007'
  [[ -n $__terseterm_lists ]] || __last=$\{__terseterm_status-0}
  builtin printf '\033${commandEnded("%s")}\007' "$__last" >/dev/tty
  [[ -z $__terseterm_reading ]] || __terseterm_settle
  __terseterm_hook
  PS1=$\{PS1-} PS2=$\{PS2-} PS0=$\{PS0-}
  PS1=$\{PS1//"$__begins"/}
  PS1=$__begins$\{PS1//"$__drawn"/}$__drawn
  PS2=$\{PS2//"$__more"/}$__more
  PS0=$\{PS0//"$__starts"/}$__starts
  export -n PS0 PS1 PS2 PROMPT_COMMAND
  export HISTFILE=$__terseterm_history
  set +H
  shopt -s interactive_comments
  return "$__last"
}
# Puts our hooks first and last. From 5.1 on the last is an element of its own, which an assignment leaves in place.
__terseterm_hook() {
  local __newline=$'\n' __now=$\{PROMPT_COMMAND-} __index
  if [[ -n $__terseterm_lists ]]; then
    [[ $__now == "$__terseterm_first"* ]] || PROMPT_COMMAND[0]=$__terseterm_first$\{__now:+$__newline}$\{__now//"$__terseterm_first"/:}
    [[ $\{PROMPT_COMMAND[-1]} == "$__terseterm_last" ]] && return
    for __index in "$\{!PROMPT_COMMAND[@]}"; do
      [[ $\{PROMPT_COMMAND[__index]} != "$__terseterm_last" ]] || unset "PROMPT_COMMAND[$__index]"
    done
    PROMPT_COMMAND+=("$__terseterm_last")
  elif [[ $__now != "$__terseterm_first"*"$__terseterm_last" ]]; then
    __now=$\{__now//"$__terseterm_first"/:}
    PROMPT_COMMAND=$__terseterm_first$__newline$\{__now//"$__terseterm_last"/:}$__newline$__terseterm_last
  fi
}
# Before each command. While start-up files are read, set -T brings it their commands too.
__terseterm_before() {
  export -n __terseterm_word
  [[ $BASH_COMMAND != __terseterm_* && $\{BASH_SOURCE[1]-} != "$BASH_SOURCE" ]] || return 0
  # The trap would slow a long loop down, so it rests until the next prompt, unless another's trap is calling it.
  if [[ -z $__terseterm_reading$\{FUNCNAME[1]-} ]] && ((++__terseterm_count > 200)); then
    __terseterm_resting=1 __terseterm_count=0
    return 1
  fi
  case $BASH_COMMAND in
    # Assigning HISTFILESIZE cuts the file at once.
    *HISTFILESIZE=* | *history* | exit* | logout* | *"exec "*) HISTFILE=$__terseterm_history ;;
    "source "*bashrc* | ". "*bashrc* | "source "*profile* | ". "*profile*)
      [[ -n $__terseterm_reading ]] || __terseterm_typed=:$\{BASHOPTS-}:
      __terseterm_reading=1
      set -T ;;
  esac
  [[ $\{BASH_SOURCE[1]-} != ~/.bashrc ]] || __terseterm_read_bashrc=1
  [[ -n $__terseterm_reading || $\{PROMPT_COMMAND[*]-} == *"$__terseterm_last"* ]] || __terseterm_hook
  case $\{__terseterm_stand_in:+sh}$BASH_COMMAND in *sh* | *SHELL* | *"exec "*) __terseterm_intercept "$BASH_COMMAND" ;; esac
  return 0
}
# After a file is sourced, which may have assigned PROMPT_COMMAND.
__terseterm_sourced() {
  (($\{#BASH_SOURCE[@]} > 1)) || { HISTFILE=$__terseterm_history; __terseterm_hook; }
}
`;

/** Undoes what start-up files set for a person's fingers. What is typed later is meant, and stays. */
const SETTLE = script`
__terseterm_settle() {
  __terseterm_reading=
  set +TH
  unset TMOUT auto_resume
  local option line keys
  for option in autocd cdspell cdable_vars nullglob failglob dotglob nocaseglob; do
    [[ $__terseterm_typed == *:$option:* ]] || shopt -u "$option"
  done
  # A shell that is only asked for its environment reads no keys.
  [[ (-o emacs || -o vi) && -z $\{TERSETERM_QUESTION-} ]] || return 0
  # Bindings that begin with a printable key.
  while IFS= read -r line; do
    [[ -n $line ]] || continue
    keys=$\{line#\"}
    keys=$\{keys%%\": *}
    bind -r "$keys"
    [[ $keys == \\* ]] && keys='\"' || keys=$\{keys:0:1}
    bind "\"$keys\": self-insert"
  done <<<"$({ bind -s; bind -p; bind -X; } | command -p grep -aEv '^([^"]|"\\[^"]|$)|: self-insert$')"
}
`;

export const BASH = script`
__terseterm_dir=$\{BASH_SOURCE%/*} __terseterm_read=$\{TERSETERM_READ-bashrc} __terseterm_booted=$\{TERSETERM_RC-}
__terseterm_history=$\{__terseterm_dir%/*}/${NO_HISTORY_LINK} __terseterm_reading=1
__terseterm_read_bashrc= __terseterm_lists= __terseterm_typed= __terseterm_resting= __terseterm_count=0
[[ -z $__terseterm_booted ]] || unset PROMPT_COMMAND
unset TERSETERM_READ TERSETERM_RC
((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 501)) || __terseterm_lists=1
${INTERCEPT}${HOOKS}${SETTLE}
export HISTFILE=$__terseterm_history
trap "$__terseterm_trap" DEBUG
set -T
if [[ $__terseterm_read == *profile* ]]; then
  if [[ -r /etc/profile ]]; then . /etc/profile; fi
  if [[ -r ~/.bash_profile ]]; then . ~/.bash_profile
  elif [[ -r ~/.bash_login ]]; then . ~/.bash_login
  elif [[ -r ~/.profile ]]; then . ~/.profile
  fi
fi
if [[ $__terseterm_read == *bashrc* && -z $__terseterm_read_bashrc && -r ~/.bashrc ]]; then . ~/.bashrc; fi
{
  set +T
  __terseterm_settle
  HISTFILE=$__terseterm_history
  __terseterm_hook
  trap '{ __terseterm_sourced "$_"; } 2>/dev/null' RETURN
  # The first prompt's own turn to run PROMPT_COMMAND has gone on this file.
  [[ -z $__terseterm_booted ]] || for __terseterm_booted in "$\{PROMPT_COMMAND[@]}"; do :; eval "$__terseterm_booted"; done
  :
} 2>/dev/null
`;
