import { commands, type Disposable, Uri, window, workspace } from "vscode";
import { BREAKDOWN_VIEW } from "./breakdownView";
import { openCard } from "./cards";
import type { Preview } from "./preview";
import type { Fix } from "./protocol";
import type { Server } from "./server";

export function userCommands(server: Server, preview: Preview): Disposable[] {
  const handlers = {
    explain: () => commands.executeCommand(`${BREAKDOWN_VIEW}.focus`, { preserveFocus: true }),
    previewFix: (fix: Fix) => preview.show(fix),
    applyFix: () => preview.apply(),
    treatAsPrompt: () => server.execute("treatAsPrompt", activeFile()),
    openCard: (file = activeFile()) => openCard(server, file),
    restart: () => server.restart(),

    async trimToFit() {
      const fix = await server.execute<Fix | null>("trimToFit", activeFile());
      // An older server sends the edit by itself.
      if (fix) await preview.show(fix);
    },

    async createBudgetFile() {
      const folders = workspace.workspaceFolders ?? [];
      const folder = folders.length > 1 ? await window.showWorkspaceFolderPick() : folders[0];
      if (!folder) return;
      const { uri } = await server.execute<{ uri: string }>("createBudgetFile", folder.uri);
      await window.showTextDocument(Uri.parse(uri));
    },
  };

  return Object.entries(handlers).map(([name, handler]) =>
    commands.registerCommand(`promptsize.${name}`, async (argument: never) => {
      try {
        await handler(argument);
      } catch (error) {
        window.showWarningMessage((error as Error).message);
      }
    }),
  );
}

/** A picture has a tab but no text editor, and a binary file's tab is a text one. */
function activeFile(): Uri {
  const input = window.tabGroups.activeTabGroup.activeTab?.input as { uri?: Uri } | undefined;
  const file = input?.uri ?? window.activeTextEditor?.document.uri;
  if (!file) throw new Error("Open a file first.");
  return file;
}
