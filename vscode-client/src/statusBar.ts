import { type Disposable, StatusBarAlignment, type TextEditor, ThemeColor, window } from "vscode";
import type { CardTabs } from "./cardTabs";
import { coalesce } from "./coalesce";
import { counted, facts } from "./figures";
import { plain } from "./notifications";
import type { Count, Status, Summary } from "./protocol";
import { fromRange, toRange } from "./ranges";
import type { Server } from "./server";

// The icon carries the state in the dark high-contrast theme, which has no such backgrounds.
const LOOKS = {
  none: { icon: "symbol-text", background: undefined },
  ok: { icon: "check", background: undefined },
  near: { icon: "warning", background: new ThemeColor("statusBarItem.warningBackground") },
  over: { icon: "error", background: new ThemeColor("statusBarItem.errorBackground") },
};
const URGENCY = { none: 0, ok: 0, near: 1, over: 2 };

export function statusBar(server: Server, cardTabs: CardTabs): Disposable[] {
  const item = window.createStatusBarItem("tokens", StatusBarAlignment.Right, 101);
  item.name = "promptsize";

  function show(state: Summary["state"], text: string, tooltip: string, command = "explain") {
    item.text = `$(${LOOKS[state].icon}) ${plain(text)}`;
    item.backgroundColor = LOOKS[state].background;
    item.tooltip = tooltip;
    item.command = `promptsize.${command}`;
    item.show();
  }

  const update = coalesce(async () => {
    const editor = window.activeTextEditor;
    if (server.isInstalling) {
      return show("none", "Installing promptsize", "Counts appear once the server is installed.");
    }
    if (server.isDown) {
      return show("near", "promptsize", "The server is not running. Click to start it.", "restart");
    }
    const card = cardTabs.active?.prompts[0];
    if (card) return show(card.state, size(card), `${card.label}\nClick to edit.`, "editAsProse");
    if (editor && server.isCatchingUp(editor.document)) return;
    const status = editor && server.status(editor.document);
    if (status?.unreadable) return show("over", "No token count", status.unreadable);
    if (status?.mistake) return show("over", "Can't be saved yet", status.mistake);
    const prompt = editor && status && worse(promptAtCursor(editor, status), status.partOf[0]);
    if (!prompt) return item.hide();

    const selected = await countSelection(server, editor);
    const text = `${size(prompt)}${selected ? ` (${counted(selected)} selected)` : ""}`;
    const name = prompt.name ? `${prompt.name}: ` : "";
    show(prompt.state, text, `${name}${prompt.label} · ${prompt.tokenizer}\nClick to explain.`);
  });

  return [
    item,
    server.onChange(update),
    cardTabs.onChange(update),
    window.onDidChangeActiveTextEditor(update),
    window.onDidChangeTextEditorSelection(update),
  ];
}

function size(prompt: Summary): string {
  return [...new Set([facts(prompt)[0], prompt.lore ?? ""])].filter(Boolean).join(" · ");
}

/** The file's own prompt, unless one that takes the file in needs attention more. */
function worse(own?: Summary, holder?: Summary): Summary | undefined {
  if (!own || !holder) return own ?? holder;
  return URGENCY[holder.state] > URGENCY[own.state] ? holder : own;
}

/** Between prompts, the one that most needs attention, unless the cursor is in a program. */
function promptAtCursor({ selection }: TextEditor, status: Status): Summary | undefined {
  const { prompts, isSource } = status;
  const around = prompts.find(({ range }) => toRange(range).contains(selection.active));
  if (around || isSource) return around;
  return prompts.find(({ state }) => state === "over") ?? prompts[0];
}

async function countSelection(server: Server, { document, selections }: TextEditor) {
  const ranges = selections.filter(({ isEmpty }) => !isEmpty).map(fromRange);
  if (ranges.length === 0) return undefined;
  const parameters = { textDocument: { uri: document.uri.toString() }, ranges };
  // The total is still worth showing if the document closes or the server stops meanwhile.
  return server.request<Count>("promptsize/count", parameters).catch(() => undefined);
}
