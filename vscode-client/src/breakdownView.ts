import {
  type Disposable,
  type ExtensionContext,
  type TextDocument,
  type WebviewView,
  window,
  workspace,
} from "vscode";
import { onDisk } from "./cardAddresses";
import { type CardTabs, cardPage } from "./cardTabs";
import { coalesce } from "./coalesce";
import { hostPage } from "./page";
import type { Breakdown } from "./protocol";
import type { Server } from "./server";
import type { Page } from "./webview/messages";

export const BREAKDOWN_VIEW = "promptsize.breakdown";
const NO_PROMPT =
  "Open a prompt to see where its tokens go. " +
  "To count any other file, run “promptsize: Treat This File as a Prompt”.";

export function breakdownView(
  server: Server,
  cardTabs: CardTabs,
  context: ExtensionContext,
): Disposable[] {
  let view: WebviewView | undefined;

  const update = coalesce(async () => {
    const document = window.activeTextEditor?.document;
    if (!view?.visible || (document && server.isCatchingUp(document))) return;
    const page = cardTabs.active ?? (await pageOf(server, document));
    view?.webview.postMessage(page);
  });

  function resolveWebviewView(created: WebviewView) {
    view = created;
    hostPage(view.webview, context.extensionUri, update);
    view.onDidDispose(() => {
      view = undefined;
    });
  }

  return [
    window.registerWebviewViewProvider(BREAKDOWN_VIEW, { resolveWebviewView }),
    server.onChange(update),
    cardTabs.onChange(update),
    window.onDidChangeActiveTextEditor(update),
  ];
}

async function pageOf(server: Server, document?: TextDocument): Promise<Page> {
  const status = document && server.status(document);
  const page: Page = { title: "", prompts: [], message: status?.unreadable ?? NO_PROMPT };
  if (server.isDown) page.message = "The promptsize server is not running.";
  if (!(document && (status?.prompts.length || status?.partOf.length))) return page;
  // The prose view shows the saved card, so an unsaved one's rows stay in its JSON.
  if (status.proseUri && !document.isDirty) return cardPage(server, document.uri);
  page.title = workspace.asRelativePath(onDisk(document.uri).fsPath);
  page.prompts = await server
    .request<Breakdown[]>("promptsize/breakdown", { textDocument: { uri: status.uri } })
    .catch((error: Error) => {
      page.message = error.message;
      return [];
    });
  return page;
}
