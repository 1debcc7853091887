import { randomUUID } from "node:crypto";
import { commands, type Disposable, Uri, type Webview, window } from "vscode";
import { toRange } from "./ranges";
import type { PageEvent } from "./webview/messages";

/** Loads the breakdown's page into a webview, which may also show the pictures in `folders`. */
export function hostPage(
  webview: Webview,
  extension: Uri,
  onReady: () => void,
  folders: Uri[] = [],
): Disposable {
  const own = ["dist", "media"].map((name) => Uri.joinPath(extension, name));
  webview.options = { enableScripts: true, localResourceRoots: [...own, ...folders] };
  webview.html = emptyPage(webview, extension);
  return webview.onDidReceiveMessage((event: PageEvent) => {
    if (event === "ready") return onReady();
    const uri = Uri.parse(event.uri);
    if ("view" in event) {
      const command = event.view === "prose" ? "editAsProse" : "openCard";
      return commands.executeCommand(`promptsize.${command}`, uri);
    }
    const { start } = event.range;
    return window.showTextDocument(uri, { selection: toRange({ start, end: start }) });
  });
}

/** Holds none of the user's text: that arrives in messages, and is only ever set as text. */
function emptyPage(webview: Webview, extension: Uri): string {
  const address = (path: string) => webview.asWebviewUri(Uri.joinPath(extension, path));
  const [nonce, own] = [randomUUID(), webview.cspSource];
  const policy = `default-src 'none'; style-src ${own}; img-src ${own}; script-src 'nonce-${nonce}'`;
  return `<!DOCTYPE html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="${policy}">
        <link rel="stylesheet" href="${address("media/breakdown.css")}">
        <script defer nonce="${nonce}" src="${address("dist/breakdown.js")}"></script>
      </head>
      <body></body>
    </html>`;
}
