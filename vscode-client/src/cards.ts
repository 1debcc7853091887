import { dirname } from "node:path/posix";
import {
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

export function cardIn(file: Uri): Uri {
  return file.with({ scheme: CARD_SCHEME, path: `${file.path}.json` });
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

    async readFile(card) {
      const parameters = { uri: card.toString() };
      const { text } = await server.request<{ text: string }>("promptsize/readCard", parameters);
      return Buffer.from(text);
    },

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
