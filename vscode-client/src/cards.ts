import { basename } from "node:path/posix";
import { commands, type Memento, type TextDocument, type Uri, window, workspace } from "vscode";
import { LSPErrorCodes, ResponseError } from "vscode-languageclient";
import { CARD_SCHEME, type Card } from "./protocol";
import type { Server } from "./server";

const KEEP_THE_TEXT = "To keep your text, use Save As with a name such as card.json.";

export async function openCard(server: Server, file: Uri): Promise<void> {
  const card = file.with({ scheme: CARD_SCHEME, path: `${file.path}.json` });
  // Read first, because a failed open would bury the server's reason in VS Code's own words.
  await readCard(server, card);
  const wasOpen = workspace.textDocuments.some(({ uri }) => uri.toString() === card.toString());
  await commands.executeCommand("vscode.open", card, { preview: false });
  // A field of several pages is one line of JSON.
  const wrapping = workspace.getConfiguration("editor", { languageId: "json" }).get("wordWrap");
  if (!wasOpen && wrapping === "off") await commands.executeCommand("editor.action.toggleWordWrap");
}

async function readCard(server: Server, card: Uri): Promise<Card> {
  const read = await server.request<Card>("promptsize/readCard", { uri: card.toString() });
  // An older server gives no token.
  return { text: read.text, token: read.token ?? read.text };
}

/** Reads and saves cards, and knows which card each document is an edit of. */
export class Cards {
  private readonly lastRead = new Map<string, Card>();

  /** `tokens` outlasts the window, as unsaved text does. */
  constructor(
    private readonly server: Server,
    private readonly tokens: Memento,
  ) {}

  async read(uri: Uri): Promise<Uint8Array> {
    const card = await readCard(this.server, uri);
    this.lastRead.set(uri.toString(), card);
    return Buffer.from(card.text);
  }

  /** VS Code also reads a file just to compare, so a card counts once the document holds it. */
  follow(document: TextDocument): void {
    const key = document.uri.toString();
    const card = this.lastRead.get(key);
    if (card && card.text === document.getText().replaceAll("\r\n", "\n")) {
      this.lastRead.delete(key);
      this.tokens.update(key, card.token);
    }
  }

  async write(uri: Uri, content: Uint8Array): Promise<void> {
    const key = uri.toString();
    const { token: expected } = await readCard(this.server, uri).catch((error) => {
      const gone = `There is no card in ${basename(uri.path, ".json")}.`;
      throw isRefusal(error) ? new Error(`${gone} ${error.message} ${KEEP_THE_TEXT}`) : error;
    });
    if (expected !== this.tokens.get(key)) await confirmOverwrite(uri);
    const parameters = { uri: key, text: new TextDecoder().decode(content), expected };
    const saved = await this.server.request<Card | null>("promptsize/writeCard", parameters);
    this.lastRead.delete(key);
    await this.tokens.update(key, (saved ?? (await readCard(this.server, uri))).token);
  }

  /** Tells whether the file has lost its card. A server that is down can't say that it has. */
  isGone(uri: Uri): Promise<boolean> {
    return readCard(this.server, uri).then(() => false, isRefusal);
  }
}

function isRefusal(error: unknown): boolean {
  return error instanceof ResponseError && error.code === LSPErrorCodes.RequestFailed;
}

async function confirmOverwrite({ path }: Uri): Promise<void> {
  const message = `The card in ${basename(path, ".json")} has changed since you opened it.`;
  const detail = "Overwriting replaces that card with your text. Cancelling keeps both.";
  if (!(await window.showWarningMessage(message, { modal: true, detail }, "Overwrite"))) {
    throw new Error(`${message} ${KEEP_THE_TEXT}`);
  }
}
