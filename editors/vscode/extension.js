// Starts `butai lsp`, which does all the work.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function playFromCursor() {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  const uri = client.code2ProtocolConverter.asUri(editor.document.uri);
  await vscode.commands.executeCommand("butai.playFromHere", uri, editor.selection.active.line);
}

exports.activate = (context) => {
  const command = vscode.workspace.getConfiguration("butai").get("path");
  client = new LanguageClient("butai", "Butai", { command, args: ["lsp"] }, {
    documentSelector: [{ language: "kagari" }, { language: "butai-screenplay" }],
    middleware: {
      // The game is read from disk.
      async executeCommand(name, args, next) {
        await vscode.workspace.saveAll(false);
        return next(name, args);
      },
    },
  });
  context.subscriptions.push(vscode.commands.registerCommand("butai.play", playFromCursor));
  return client.start();
};

exports.deactivate = () => client?.stop();
