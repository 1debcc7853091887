import { type ExtensionContext, workspace } from "vscode";
import { breakdownView } from "./breakdownView";
import { cardFiles } from "./cardFiles";
import { CardTabs } from "./cardTabs";
import { userCommands } from "./commands";
import { decorations } from "./decorations";
import { Preview } from "./preview";
import { proseView } from "./proseView";
import { Server } from "./server";
import { statusBar } from "./statusBar";

let running: Server | undefined;

export function activate(context: ExtensionContext): void {
  const server = new Server(context);
  const preview = new Preview();
  const cardTabs = new CardTabs(server, context.extensionUri);
  running = server;
  context.subscriptions.push(
    ...statusBar(server, cardTabs),
    ...decorations(server, context),
    ...breakdownView(server, cardTabs, context),
    ...proseView(server, cardTabs),
    ...userCommands(server, preview),
    preview.register(),
    ...cardFiles(server, context),
    workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("promptsize")) server.restart();
    }),
  );
  server.restart();
  // This asks the server about the tabs that are open, so it must have been started.
  context.subscriptions.push(...cardTabs.register());
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}
