import { commands, type Disposable, Uri, window, workspace } from "vscode";
import type { Position } from "vscode-languageclient";
import { BREAKDOWN_VIEW } from "./breakdownView";
import { editAsJson, editAsProse } from "./cards";
import type { FileChange } from "./fixes";
import { warn } from "./notifications";
import type { Preview } from "./preview";
import type { Fix } from "./protocol";
import type { Server } from "./server";
import { shorten } from "./shorten";
import { trimToFit } from "./trimToFit";

export function userCommands(server: Server, preview: Preview): Disposable[] {
  const handlers = {
    explain: () => commands.executeCommand(`${BREAKDOWN_VIEW}.focus`, { preserveFocus: true }),
    previewFix: (fix: Fix, known?: FileChange[]) => preview.show(fix, known),
    applyFix: () => preview.apply(),
    treatAsPrompt: () => server.execute("treatAsPrompt", activeFile()),
    openCard: (file = activeFile()) => editAsJson(server, file),
    editAsProse: (file: Uri | string = activeFile()) =>
      editAsProse(server, typeof file === "string" ? Uri.parse(file) : file),
    restart: () => server.restart(),

    shorten: (uri: string, cursor?: Position) => shorten(server, preview, uri, cursor),
    shortenToFit: () => shorten(server, preview, activeFile().toString()),

    shortenSection() {
      const editor = window.activeTextEditor;
      if (!editor) throw new Error("Put the cursor in the section to shorten.");
      const { line, character } = editor.selection.active;
      return shorten(server, preview, editor.document.uri.toString(), { line, character });
    },

    trimToFit: () => trimToFit(server, preview, activeFile()),

    async createBudgetFile() {
      const folders = workspace.workspaceFolders ?? [];
      const folder = folders.length > 1 ? await window.showWorkspaceFolderPick() : folders[0];
      if (!folder) return;
      const { uri } = await server.execute<{ uri: string }>("createBudgetFile", folder.uri);
      await window.showTextDocument(Uri.parse(uri));
    },
  };

  return Object.entries(handlers).map(([name, handler]) =>
    commands.registerCommand(`promptsize.${name}`, async (...given: [never, never]) => {
      try {
        await handler(...given);
      } catch (error) {
        warn((error as Error).message);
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
