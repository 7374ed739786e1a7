// How to run each real client offline: a scratch HOME, a dummy key, and the scripted model as its only server.

import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { run, sandbox } from "../../support/sandbox.js";
import { BIN } from "./install.js";
import { scriptedModel } from "./model.js";

const KEY = "dummy-key-for-the-scripted-model";
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

/**
 * By the name of its command. `prepare` writes its settings and gives its variables. `interactive` starts it, where
 * its name alone would ask no permission. `headless` gives the arguments for one prompt, with every tool allowed.
 * `tool` is its name for ours, and `shell` calls its own shell tool, and `asks` is in its permission question.
 */
export const AGENTS = {
  claude: {
    prepare(box, url, project) {
      const settings = {
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: [KEY.slice(-20)], rejected: [] },
        projects: { [project]: { hasTrustDialogAccepted: true } },
      };
      box.write(".claude.json", json(settings));
      return { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" };
    },
    interactive: "claude --permission-mode default",
    headless: (prompt) => ["-p", prompt, "--allowedTools", "mcp__terseterm", "Bash"],
    tool: "mcp__terseterm__terminal",
    asks: /Do you want to proceed\?/,
    shell: (command) => ({ name: "Bash", args: { command } }),
  },
  codex: {
    prepare(box, url, project) {
      const settings = [
        'model_provider = "mock"',
        "check_for_update_on_startup = false",
        "[model_providers.mock]",
        'name = "mock"',
        `base_url = "${url}/v1"`,
        'env_key = "MOCK_KEY"',
        'wire_api = "responses"',
        `[projects."${project}"]`,
        'trust_level = "trusted"',
      ];
      box.write(".codex/config.toml", `${settings.join("\n")}\n`);
      return { MOCK_KEY: KEY };
    },
    headless: (prompt) => ["exec", "--skip-git-repo-check", "--dangerously-bypass-approvals-and-sandbox", prompt],
    tool: "mcp__terseterm__terminal",
    asks: /Would you like to run the following command\?/,
    shell: (cmd, more) => ({ name: "exec_command", args: { cmd, ...more } }),
  },
  gemini: {
    prepare(box, url) {
      const settings = {
        security: { auth: { selectedType: "gemini-api-key" } },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        model: { name: "gemini-2.5-pro" },
      };
      box.write(".gemini/settings.json", json(settings));
      return { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GEMINI_CLI_TRUST_WORKSPACE: "true" };
    },
    headless: (prompt) => ["--yolo", "-p", prompt],
    tool: "mcp_terseterm_terminal",
    asks: /Allow execution of/,
    shell: (command) => ({ name: "run_shell_command", args: { command } }),
  },
  opencode: {
    prepare(box, url) {
      const mock = {
        npm: "@ai-sdk/openai-compatible",
        options: { baseURL: `${url}/v1`, apiKey: KEY },
        models: { m: {} },
      };
      const settings = { model: "mock/m", provider: { mock }, permission: { bash: { "touch *": "ask" } } };
      box.write(".config/opencode/opencode.json", json(settings));
      return { OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_AUTOUPDATE: "1" };
    },
    headless: (prompt) => ["run", prompt],
    tool: "terseterm_terminal",
    asks: /Permission required/,
    shell: (command) => ({ name: "bash", args: { command, description: "Runs it" } }),
  },
};

/** A sandbox in which the client `name` talks to `script`, as `scriptedModel` describes it. */
export async function offline(t, name, script, env) {
  assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "these tests run through npm run test:clients");
  const { TERSETERM_TRACE } = process.env;
  const box = sandbox(t, { PATH: BIN, LANG: "C.UTF-8", TERSETERM_LOGIN: undefined, TERSETERM_TRACE, ...env });
  const model = await scriptedModel(script);
  box.onEnd(() => model.close());
  const project = join(box.dir, "project");
  // Codex warns of a HOME that is inside the temporary folder.
  box.env.TMPDIR = join(box.dir, "tmp");
  for (const folder of [project, box.env.TMPDIR]) mkdirSync(folder);
  Object.assign(box.env, AGENTS[name].prepare(box, model.url, project));
  const client = (args) => run(join(BIN, name), args, { cwd: project, env: box.env, timeout: 180_000 });
  return { box, model, project, client };
}
