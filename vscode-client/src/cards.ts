import { dirname } from "node:path/posix";
import {
  commands,
  Disposable,
  EventEmitter,
  type FileChangeEvent,
  FileChangeType,
  FileSystemError,
  type FileSystemProvider,
  RelativePattern,
  type Uri,
  workspace,
} from "vscode";
import { CARD_SCHEME } from "./protocol";
import type { Server } from "./server";

export async function openCard(server: Server, file: Uri): Promise<void> {
  const card = file.with({ scheme: CARD_SCHEME, path: `${file.path}.json` });
  // Read first, because a failed open would bury the server's reason in VS Code's own words.
  await read(server, card);
  const wasOpen = workspace.textDocuments.some(({ uri }) => uri.toString() === card.toString());
  await commands.executeCommand("vscode.open", card, { preview: false });
  // A field of several pages is one line of JSON.
  const wrapping = workspace.getConfiguration("editor", { languageId: "json" }).get("wordWrap");
  if (!wasOpen && wrapping === "off") await commands.executeCommand("editor.action.toggleWordWrap");
}

async function read(server: Server, card: Uri): Promise<Uint8Array> {
  const parameters = { uri: card.toString() };
  const { text } = await server.request<{ text: string }>("promptsize/readCard", parameters);
  return Buffer.from(text);
}

function fileAround(card: Uri): Uri {
  return card.with({ scheme: "file", path: card.path.replace(/\.json$/, "") });
}

/** Shows the card inside a PNG or CHARX as a JSON file. The server reads and writes it. */
export function cardFiles(server: Server): Disposable {
  const changed = new EventEmitter<FileChangeEvent[]>();
  const refuse = (): never => {
    throw FileSystemError.NoPermissions("Do this to the file that holds the card.");
  };

  const provider: FileSystemProvider = {
    onDidChangeFile: changed.event,
    // With the real file's times, VS Code won't save over a change that another program made.
    stat: (card) => workspace.fs.stat(fileAround(card)),

    watch(card) {
      const file = fileAround(card);
      const folder = file.with({ path: dirname(file.path) });
      const watcher = workspace.createFileSystemWatcher(new RelativePattern(folder, "*"));
      const report = ({ path }: Uri) => {
        if (path === file.path) changed.fire([{ type: FileChangeType.Changed, uri: card }]);
      };
      return Disposable.from(watcher, watcher.onDidChange(report), watcher.onDidCreate(report));
    },

    readFile: (card) => read(server, card),

    async writeFile(card, content) {
      const text = new TextDecoder().decode(content);
      await server.request("promptsize/writeCard", { uri: card.toString(), text });
    },

    readDirectory: () => [],
    createDirectory: refuse,
    delete: refuse,
    rename: refuse,
  };
  return workspace.registerFileSystemProvider(CARD_SCHEME, provider, { isCaseSensitive: true });
}
