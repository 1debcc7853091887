import { commands, type Memento, type TextDocument, type Uri, window, workspace } from "vscode";
import { LSPErrorCodes, ResponseError } from "vscode-languageclient";
import { asJson, asProse, fileName, isCard, isProse } from "./cardAddresses";
import type { Card } from "./protocol";
import type { Server } from "./server";

export async function editAsProse(server: Server, file: Uri): Promise<void> {
  await openView(server, asProse(file), asJson(file));
}

export async function editAsJson(server: Server, file: Uri): Promise<void> {
  const wasOpen = !!opened(asJson(file));
  await openView(server, asJson(file), asProse(file));
  // A field of several pages is one line of JSON.
  const wrapping = workspace.getConfiguration("editor", { languageId: "json" }).get("wordWrap");
  if (!wasOpen && wrapping === "off") await commands.executeCommand("editor.action.toggleWordWrap");
}

async function openView(server: Server, view: Uri, other: Uri): Promise<void> {
  if (opened(other)?.isDirty && !opened(view)?.isDirty) {
    throw new Error(`Save your changes to ${fileName(view)} first. Its other view lacks them.`);
  }
  // Read first, because a failed open would bury the server's reason in VS Code's own words.
  if (isCard(view)) await readCard(server, view);
  await commands.executeCommand("vscode.open", view, { preview: false });
}

function opened(wanted: Uri): TextDocument | undefined {
  return workspace.textDocuments.find(({ uri }) => uri.toString() === wanted.toString());
}

export function holdsCard(server: Server, file: Uri): Promise<boolean> {
  return readCard(server, asProse(file)).then(
    () => true,
    () => false,
  );
}

function keepTheText(uri: Uri): string {
  return `To keep your text, use Save As with a name such as card.${isProse(uri) ? "txt" : "json"}.`;
}

function readCard(server: Server, card: Uri): Promise<Card> {
  return server.request<Card>("promptsize/readCard", { uri: card.toString() });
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
      const gone = `There is no card in ${fileName(uri)}.`;
      throw isRefusal(error) ? new Error(`${gone} ${error.message} ${keepTheText(uri)}`) : error;
    });
    const beganAs = this.tokens.get<string>(key) ?? "";
    if (expected !== beganAs) await confirmOverwrite(uri);
    const parameters = { uri: key, text: new TextDecoder().decode(content), expected, beganAs };
    const saved = await this.server.request<{ token: string }>("promptsize/writeCard", parameters);
    this.lastRead.delete(key);
    await this.tokens.update(key, saved.token);
  }

  /** Tells whether the file has lost its card. A server that is down can't say that it has. */
  isGone(uri: Uri): Promise<boolean> {
    return readCard(this.server, uri).then(() => false, isRefusal);
  }
}

function isRefusal(error: unknown): boolean {
  return error instanceof ResponseError && error.code === LSPErrorCodes.RequestFailed;
}

async function confirmOverwrite(uri: Uri): Promise<void> {
  const message = `The card in ${fileName(uri)} has changed since you opened it.`;
  const detail = "Overwriting replaces that card with your text. Cancelling keeps both.";
  if (!(await window.showWarningMessage(message, { modal: true, detail }, "Overwrite"))) {
    throw new Error(`${message} ${keepTheText(uri)}`);
  }
}
