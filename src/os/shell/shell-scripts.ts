// Start-up scripts that make a shell mark its prompts (OSC 133), whatever the user's own files do to them.
//
// A: a prompt begins. B: it has been drawn, with `k=s` if it asks for the rest of a command.
// C: a command starts. D;N: it ended with status N.
// Ours carry `aid=terseterm`, to tell them from those of a prompt theme that marks prompts too.

/** Lets the scripts below be written with `$\{`, where `${` would interpolate. */
function script(text: TemplateStringsArray): string {
  return text.raw.join("").replaceAll("$\\{", "${");
}

export const BASH = script`
if [ -z "$TERSETERM_NO_RC" ] && [ -r ~/.bashrc ]; then . ~/.bashrc; fi
unset TERSETERM_NO_RC
__terseterm_done() {
  local last=$?
  printf '\033]133;D;%s;aid=terseterm\007' "$last"
  return "$last"
}
__terseterm_prompt() {
  local last=$? a='\[\033]133;A\007\]' b='\[\033]133;B;aid=terseterm\007\]' c='\033]133;C\007'
  local more='\[\033]133;B;k=s;aid=terseterm\007\]'
  PS1=$\{PS1-} PS2=$\{PS2-} PS0=$\{PS0-}
  PS1=$\{PS1//"$a"/}
  PS1=$a$\{PS1//"$b"/}$b
  PS2=$\{PS2//"$more"/}$more
  PS0=$\{PS0//"$c"/}$c
  export -n PS0 PS1 PS2 PROMPT_COMMAND
  return "$last"
}
if [[ $(declare -p PROMPT_COMMAND 2>/dev/null) == "declare -a"* ]] && ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
  PROMPT_COMMAND=(__terseterm_done "$\{PROMPT_COMMAND[@]}" __terseterm_prompt)
else
  PROMPT_COMMAND=__terseterm_done$'\n'$\{PROMPT_COMMAND-}$'\n'__terseterm_prompt
fi
`;

/** Read as `.zshenv`. It hands ZDOTDIR back first, so zsh goes on to read the user's own files. */
export const ZSH = script`
if [[ -n $\{TERSETERM_ZDOTDIR+set} ]]; then ZDOTDIR=$TERSETERM_ZDOTDIR; else unset ZDOTDIR; fi
if [[ -n $TERSETERM_NO_RC ]]; then
  unsetopt rcs
elif [[ -r $\{ZDOTDIR:-$HOME}/.zshenv ]]; then
  source $\{ZDOTDIR:-$HOME}/.zshenv
fi
unset TERSETERM_ZDOTDIR TERSETERM_NO_RC
PROMPT_EOL_MARK=
__terseterm_drawn() {
  if [[ $CONTEXT == cont ]]; then print -n '\e]133;B;k=s;aid=terseterm\a'; else print -n '\e]133;B;aid=terseterm\a'; fi
}
__terseterm_started() { print -n '\e]133;C\a' }
__terseterm_done() {
  local last=$?
  emulate -L zsh
  print -n "\e]133;D;$last;aid=terseterm\a\e]133;A\a"
  preexec_functions=($\{preexec_functions:#__terseterm_started} __terseterm_started)
  zmodload zsh/zle && autoload -Uz add-zle-hook-widget && add-zle-hook-widget line-init __terseterm_drawn
}
# A user's file may assign precmd_functions outright. Scheduled events run before a prompt too, and are out of its reach.
__terseterm_hook() {
  (( $\{precmd_functions[(I)__terseterm_done]} )) && return
  precmd_functions+=(__terseterm_done)
  __terseterm_done
}
precmd_functions+=(__terseterm_done)
zmodload zsh/sched 2>/dev/null && sched +0 __terseterm_hook
`;

export const FISH = script`
function __terseterm_started --on-event fish_preexec
  printf '\e]133;C\a'
end
function __terseterm_done --on-event fish_postexec
  printf '\e]133;D;%s;aid=terseterm\a' $status
end
function __terseterm_wrap --on-event fish_prompt
  printf '\e]133;A\a'
  functions fish_prompt | string match -q '*__terseterm_prompt*'; and return
  functions -e __terseterm_prompt
  functions -c fish_prompt __terseterm_prompt
  function fish_prompt
    printf '%s' (__terseterm_prompt | string collect)
    printf '\e]133;B;aid=terseterm\a'
  end
end
`;

export const POWERSHELL = script`
function global:__terseterm_done($ok) {
  $last = if ($ok) { 0 } elseif ($global:LASTEXITCODE) { $global:LASTEXITCODE } else { 1 }
  "$([char]27)]133;D;$last;aid=terseterm$([char]7)"
}
function global:__terseterm_wrap {
  $global:__terseterm_prompt = $function:prompt
  function global:prompt {
    $ok = $global:?
    $done = __terseterm_done $ok
    # Puts $? back as the user's prompt expects to find it.
    if (-not $ok) { Write-Error '' -ErrorAction Ignore }
    $text = -join (& $global:__terseterm_prompt)
    "$done$([char]27)]133;A$([char]7)$text$([char]27)]133;B;aid=terseterm$([char]7)"
  }
}
__terseterm_wrap
if (Test-Path function:PSConsoleHostReadLine) {
  $global:__terseterm_read = $function:PSConsoleHostReadLine
  function global:PSConsoleHostReadLine {
    $ok = $global:?
    if (-not "$function:prompt".Contains('__terseterm_prompt')) {
      # The new prompt has been drawn already, and an end mark of ours would break its line.
      [Console]::Write((__terseterm_done $ok).Replace(';aid=terseterm', '') + "$([char]27)]133;B;aid=terseterm$([char]7)")
      __terseterm_wrap
    }
    $line = & $global:__terseterm_read
    if ("$line".Trim()) { [Console]::Write("$([char]27)]133;C$([char]7)") }
    $line
  }
}
`;
