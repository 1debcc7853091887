import { dirname } from "node:path/posix";
import {
  Disposable,
  EventEmitter,
  type ExtensionContext,
  type FileChangeEvent,
  FileChangeType,
  FileSystemError,
  type FileSystemProvider,
  RelativePattern,
  type Tab,
  TabInputText,
  type Uri,
  window,
  workspace,
} from "vscode";
import { isCard, onDisk } from "./cardAddresses";
import { Cards } from "./cards";
import { CARD_SCHEME } from "./protocol";
import type { Server } from "./server";

/** Save As stays within a document's scheme, so any other name in ours is the file of that name. */
function plainFile(uri: Uri): Uri {
  if (/\.(json|txt)$/i.test(uri.path)) return onDisk(uri);
  throw FileSystemError.NoPermissions("A card's text needs a name that ends in .json or .txt.");
}

async function writePlainFile(uri: Uri, content: Uint8Array): Promise<void> {
  if (/\.json$/i.test(uri.path) && /^=== /m.test(new TextDecoder().decode(content))) {
    throw FileSystemError.NoPermissions("This text is not JSON. Give it a name that ends in .txt.");
  }
  await workspace.fs.writeFile(plainFile(uri), content);
}

async function reopenPlainFile(tab: Tab): Promise<void> {
  const { input, group } = tab;
  if (input instanceof TabInputText && input.uri.scheme === CARD_SCHEME && !isCard(input.uri)) {
    await window.tabGroups.close(tab);
    await window.showTextDocument(onDisk(input.uri), {
      viewColumn: group.viewColumn,
      preview: false,
    });
  }
}

/** Shows a card as a file of prose or of JSON. The server reads and writes it. */
export function cardFiles(server: Server, context: ExtensionContext): Disposable[] {
  const cards = new Cards(server, context.workspaceState);
  const changed = new EventEmitter<FileChangeEvent[]>();
  const lost = new Set<string>();
  const refuse = (): never => {
    throw FileSystemError.NoPermissions("Do this to the file that holds the card.");
  };

  const provider: FileSystemProvider = {
    onDidChangeFile: changed.event,

    async stat(uri) {
      // After Save As, VS Code only lets go of a document that it can read again, or that is gone.
      if (lost.has(uri.path) && (await cards.isGone(uri))) throw FileSystemError.FileNotFound(uri);
      // With one size for all, VS Code leaves conflicts to us. It would go by dates.
      return { ...(await workspace.fs.stat(onDisk(uri))), size: 0 };
    },

    watch(uri) {
      const file = onDisk(uri);
      const folder = file.with({ path: dirname(file.path) });
      const watcher = workspace.createFileSystemWatcher(new RelativePattern(folder, "*"));
      const report = async ({ path }: Uri) => {
        if (path !== file.path) return;
        const isGone = isCard(uri) && (await cards.isGone(uri));
        const wasGone = lost.delete(uri.path);
        if (isGone) lost.add(uri.path);
        const present = wasGone ? FileChangeType.Created : FileChangeType.Changed;
        changed.fire([{ type: isGone ? FileChangeType.Deleted : present, uri }]);
      };
      const events = [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete];
      return Disposable.from(watcher, ...events.map((listen) => listen(report)));
    },

    readFile: (uri) => (isCard(uri) ? cards.read(uri) : workspace.fs.readFile(plainFile(uri))),
    writeFile: (uri, content) =>
      isCard(uri) ? cards.write(uri, content) : writePlainFile(uri, content),
    readDirectory: (uri) => workspace.fs.readDirectory(onDisk(uri)),
    // A plain file's folders are made when it is written. A card's save fails with its own reason.
    createDirectory: () => {},
    delete: refuse,
    rename: refuse,
  };
  return [
    workspace.registerFileSystemProvider(CARD_SCHEME, provider, { isCaseSensitive: true }),
    workspace.onDidOpenTextDocument((document) => cards.follow(document)),
    workspace.onDidChangeTextDocument(({ document }) => cards.follow(document)),
    window.tabGroups.onDidChangeTabs(({ opened }) => opened.forEach(reopenPlainFile)),
  ];
}
