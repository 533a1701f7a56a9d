// Starts `smelt lsp` for the workspace, and again when its settings change.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

function start() {
  const settings = vscode.workspace.getConfiguration("smelt");
  client = new LanguageClient(
    "smelt",
    { command: settings.get("path"), args: ["lsp"] },
    {
      // By name and not by language, which other extensions change for SQL and CSV.
      documentSelector: [{ scheme: "file", pattern: "**/*.{sql,yml,yaml,csv,CSV,tsv}" }],
      initializationOptions: {
        target: settings.get("target"),
        runPython: settings.get("runPython"),
      },
    },
  );
  return client.start().catch((error) => {
    vscode.window.showErrorMessage(`${error}. Set "smelt.path" to the smelt program's full path.`);
  });
}

async function stop() {
  if (client?.isRunning()) await client.stop();
}

exports.activate = (context) => {
  context.subscriptions.push(
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("smelt")) stop().then(start);
    }),
  );
  return start();
};

exports.deactivate = stop;
