import {
  type CustomDocument,
  type CustomReadonlyEditorProvider,
  commands,
  type Disposable,
  EventEmitter,
  RelativePattern,
  type Tab,
  type TabChangeEvent,
  TabInputCustom,
  TabInputText,
  Uri,
  type WebviewPanel,
  window,
  workspace,
} from "vscode";
import { asProse, fileName, isContainer } from "./cardAddresses";
import { holdsCard } from "./cards";
import { coalesce } from "./coalesce";
import { hostPage } from "./page";
import type { CardDescription } from "./protocol";
import type { Server } from "./server";
import type { Page } from "./webview/messages";

const CARD_TAB = "promptsize.card";

/** Describes the card on disk. Its rows and problems lead into its prose view. */
export async function cardPage(server: Server, file: Uri): Promise<Page> {
  const uri = asProse(file).toString();
  const page: Page = { title: fileName(file), prompts: [], message: "" };
  try {
    const described = await server.request<CardDescription>("promptsize/describeCard", { uri });
    return { ...page, prompts: described.prompts, card: { uri, problems: described.diagnostics } };
  } catch (error) {
    return { ...page, message: (error as Error).message };
  }
}

/** The tab of a PNG or CHARX that holds a card: its picture, count and problems. */
export class CardTabs implements CustomReadonlyEditorProvider {
  private readonly pages = new Map<WebviewPanel, Page>();
  private readonly changed = new EventEmitter<void>();
  readonly onChange = this.changed.event;

  constructor(
    private readonly server: Server,
    private readonly extension: Uri,
  ) {}

  register(): Disposable[] {
    for (const { activeTab } of window.tabGroups.all) if (activeTab) this.takeOver(activeTab, []);
    return [
      window.registerCustomEditorProvider(CARD_TAB, this),
      window.tabGroups.onDidChangeTabs(({ opened, closed }: TabChangeEvent) => {
        for (const tab of opened) this.takeOver(tab, closed);
      }),
    ];
  }

  get active(): Page | undefined {
    return [...this.pages].find(([panel]) => panel.active)?.[1];
  }

  openCustomDocument(uri: Uri): CustomDocument {
    return { uri, dispose() {} };
  }

  resolveCustomEditor({ uri }: CustomDocument, panel: WebviewPanel): void {
    const { webview } = panel;
    const folder = Uri.joinPath(uri, "..");
    let isClosed = false;
    const update = coalesce(async () => {
      if (isClosed || !panel.visible) return;
      const page = await cardPage(this.server, uri);
      if (isClosed) return;
      this.pages.set(panel, page);
      const picture = /\.png$/i.test(uri.path) ? webview.asWebviewUri(uri).toString() : undefined;
      webview.postMessage({ ...page, tab: { picture } } satisfies Page);
      this.changed.fire();
    });
    // The folder also holds a budget file, as often as not.
    const watcher = workspace.createFileSystemWatcher(new RelativePattern(folder, "*"));
    const events = [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete];
    const listeners = [
      watcher,
      ...events.map((listen) => listen(update)),
      this.server.onChange(update),
      hostPage(webview, this.extension, update, [folder]),
      panel.onDidChangeViewState(() => this.changed.fire()),
    ];
    panel.onDidDispose(() => {
      isClosed = true;
      for (const each of listeners) each.dispose();
      this.pages.delete(panel);
      this.changed.fire();
    });
  }

  /** Only a file's content tells a card from any other picture, so no file pattern can do this. */
  private async takeOver(tab: Tab, closed: readonly Tab[]): Promise<void> {
    const { input, group, isPreview: preview } = tab;
    if (!(input instanceof TabInputCustom || input instanceof TabInputText)) return;
    const { uri } = input;
    if (uri.scheme !== "file" || !isContainer(uri)) return;
    // Then the user has chosen another editor for it.
    if ([...group.tabs, ...closed].some((each) => showsCard(each, uri))) return;
    if (!(await holdsCard(this.server, uri)) || !group.tabs.includes(tab) || !tab.isActive) return;
    const options = { viewColumn: group.viewColumn, preview, preserveFocus: true };
    await commands.executeCommand("vscode.openWith", uri, CARD_TAB, options);
    if (group.tabs.includes(tab)) await window.tabGroups.close(tab, true);
  }
}

function showsCard({ input }: Tab, file: Uri): boolean {
  return (
    input instanceof TabInputCustom && input.viewType === CARD_TAB && input.uri.path === file.path
  );
}
