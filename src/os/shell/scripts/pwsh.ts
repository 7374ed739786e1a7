// PowerShell's start-up script, which runs after the user's profile. It keeps to what Windows PowerShell 5.1 has.

import { COMMAND_STARTS, commandEnded, MORE_WANTED, PROMPT_BEGINS, PROMPT_DRAWN, script } from "./script.ts";

const marked = (mark: string) => `$([char]27)${mark}$([char]7)`;

export const POWERSHELL = script`
$global:__terseterm_code = $null
$global:__terseterm_drawing = $false
function global:__terseterm_done($ok) {
  # A cmdlet that fails leaves the code of an earlier program: the very object that was there before the command.
  $isNew = (Test-Path variable:global:LASTEXITCODE) -and -not [object]::ReferenceEquals($global:LASTEXITCODE, $global:__terseterm_code)
  $last = if ($ok) { 0 } elseif ($isNew -and $global:LASTEXITCODE) { $global:LASTEXITCODE } else { 1 }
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
    if ((Test-Path variable:global:LASTEXITCODE) -and $global:LASTEXITCODE -is [int]) {
      $global:LASTEXITCODE = $global:__terseterm_code = [int]::Parse("$global:LASTEXITCODE")
    }
    $line = & $global:__terseterm_read
    if ("$line".Trim()) { [Console]::Write("${marked(COMMAND_STARTS)}") }
    $line
  }
}
`;
