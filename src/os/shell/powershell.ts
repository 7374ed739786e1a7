// Hands scripts to PowerShell.

/** With no quoting to get wrong, and no file for an execution policy to refuse. */
export function encodedCommand(script: string): string[] {
  return ["-EncodedCommand", Buffer.from(script, "utf16le").toString("base64")];
}

/**
 * Left alone, PowerShell reports any failing program as 1. `exit` would drop a table that is still being laid out,
 * and the blank line keeps a trailing comment or backtick from taking in what is added.
 */
export function withExitCode(command: string): string {
  return `${command}\n\nif (-not $?) { if (Test-Path variable:LASTEXITCODE) { if ($LASTEXITCODE) { $host.SetShouldExit($LASTEXITCODE); return } }; $host.SetShouldExit(1) }`;
}
