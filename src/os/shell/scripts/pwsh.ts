// PowerShell's start-up script, which runs after the user's profile. It keeps to what Windows PowerShell 5.1 has.

import { COMMAND_STARTS, commandEnded, MORE_WANTED, PROMPT_BEGINS, PROMPT_DRAWN, script } from "./script.ts";

const marked = (mark: string) => `$([char]27)${mark}$([char]7)`;

export const POWERSHELL = script`
$global:__terseterm_error = $global:__terseterm_code = $null
$global:__terseterm_drawing = $false
function global:__terseterm_outcome {
  if (Test-Path variable:global:LASTEXITCODE) { [int]$global:LASTEXITCODE } else { 0 }
  if ($global:Error.Count) { $global:Error[0] } else { $null }
}
function global:__terseterm_done($ok) {
  $code, $newest = __terseterm_outcome
  # A cmdlet that fails leaves an error, and the code of an earlier program. A script may leave an error and then exit.
  $call = if ($newest -is [Management.Automation.ErrorRecord]) { $newest.InvocationInfo }
  $ofScript = $call -and ($call.ScriptName -or $call.MyCommand -is [Management.Automation.ExternalScriptInfo])
  $isNew = -not [object]::ReferenceEquals($newest, $global:__terseterm_error)
  $isOld = $code -eq $global:__terseterm_code -and $isNew -and -not $ofScript
  $last = if ($ok) { 0 } elseif ($code -and -not $isOld) { $code } else { 1 }
  "${marked(commandEnded("$last"))}"
}
# Each wrapper keeps its own prompt: a venv's calls the one that it has replaced.
function global:__terseterm_wrap {
  $__terseterm_prompt = $function:prompt
  $function:global:prompt = {
    $ok = $global:?
    if ($global:__terseterm_drawing) { return & $__terseterm_prompt }
    # The prompt may write a part of itself before it returns the rest.
    [Console]::Write((__terseterm_done $ok) + "${marked(PROMPT_BEGINS)}")
    $global:__terseterm_drawing = $true
    try {
      # Puts $? back as the user's prompt expects to find it.
      if (-not $ok) { Write-Error '' -ErrorAction Ignore }
      $text = -join (& $__terseterm_prompt)
    } finally { $global:__terseterm_drawing = $false }
    "$text${marked(PROMPT_DRAWN)}"
  }.GetNewClosure()
}
__terseterm_wrap
if (Test-Path function:PSConsoleHostReadLine) {
  $global:__terseterm_read = $function:PSConsoleHostReadLine
  $global:__terseterm_history = Join-Path ([IO.Path]::GetTempPath()) ([Guid]::NewGuid())
  # Profiles pair quotes and brackets by binding them.
  Get-PSReadLineKeyHandler | Where-Object { $_.Key.Length -eq 1 -and $_.Function -ne 'SelfInsert' -and (Get-PSReadLineOption).EditMode -ne 'Vi' } |
    ForEach-Object { Set-PSReadLineKeyHandler -Chord $_.Key -Function SelfInsert }
  Set-PSReadLineKeyHandler -Chord Enter -ScriptBlock {
    $errors = $null
    [Microsoft.PowerShell.PSConsoleReadLine]::GetBufferState([ref]$null, [ref]$null, [ref]$errors, [ref]$null)
    [Microsoft.PowerShell.PSConsoleReadLine]::AcceptLine()
    if ($errors | Where-Object { $_.IncompleteInput }) { [Console]::Write("${marked(MORE_WANTED)}") }
  }
  function global:PSConsoleHostReadLine {
    $ok = $global:?
    Set-PSReadLineOption -HistorySaveStyle SaveNothing -HistorySavePath $global:__terseterm_history
    if (-not "$function:prompt".Contains('__terseterm_prompt')) {
      # The new prompt has been drawn already, and an end mark of ours would break its line.
      [Console]::Write((__terseterm_done $ok).Replace(';aid=terseterm', '') + "${marked(PROMPT_DRAWN)}")
      __terseterm_wrap
    }
    $global:__terseterm_code, $global:__terseterm_error = __terseterm_outcome
    $line = & $global:__terseterm_read
    if ("$line".Trim()) { [Console]::Write("${marked(COMMAND_STARTS)}") }
    $line
  }
}
`;
