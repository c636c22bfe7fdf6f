// Starts `townclock lsp`, and starts it again when its settings change.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;
/** Each start waits for the one before, so that no two servers run at once. */
let starting: Promise<void> = Promise.resolve();

export function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("Townclock", { log: true });
  const restart = (): Promise<void> => (starting = starting.then(() => start(log)));
  context.subscriptions.push(
    log,
    vscode.commands.registerCommand("townclock.restart", restart),
    vscode.workspace.onDidChangeWorkspaceFolders(restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("townclock") && restart()),
  );
  return restart();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}

async function start(log: vscode.LogOutputChannel): Promise<void> {
  const settings = vscode.workspace.getConfiguration("townclock");
  const command = settings.get("path", "townclock");
  try {
    await deactivate();
    client = new LanguageClient(
      "townclock",
      "Townclock",
      { command, args: ["lsp"] },
      {
        // The server says nothing of files that belong to no town.
        documentSelector: [{ scheme: "file", pattern: "**/*.{json,jsonc,csv,tsv}" }],
        initializationOptions: { town: settings.get("town", ""), mods: settings.get<string[]>("mods", []) },
        outputChannel: log,
      },
    );
    await client.start();
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    void vscode.window.showErrorMessage(`Cannot run "${command} lsp". Check the Townclock settings. ${cause}`);
  }
}
