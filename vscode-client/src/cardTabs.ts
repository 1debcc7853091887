import {
  type CustomDocument,
  type CustomReadonlyEditorProvider,
  commands,
  type Disposable,
  EventEmitter,
  RelativePattern,
  type Tab,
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
  private readonly notCards = new WeakSet<Tab>();
  /** The paths of the cards for which the user has chosen another editor. */
  private readonly declined = new Set<string | undefined>();
  private readonly changed = new EventEmitter<void>();
  readonly onChange = this.changed.event;

  constructor(
    private readonly server: Server,
    private readonly extension: Uri,
  ) {}

  register(): Disposable[] {
    const takeOver = coalesce(async () => {
      for (const { activeTab } of window.tabGroups.all) await this.takeOver(activeTab);
    });
    takeOver();
    return [
      window.registerCustomEditorProvider(CARD_TAB, this),
      this.server.onChange(takeOver),
      window.tabGroups.onDidChangeTabs(({ opened, closed }) => {
        for (const tab of closed) if (!isOurs(tab)) this.declined.delete(fileIn(tab)?.path);
        const ours = [...allTabs(), ...closed].filter(isOurs).map((tab) => fileIn(tab)?.path);
        for (const tab of opened) {
          const path = fileIn(tab)?.path;
          if (!isOurs(tab) && ours.includes(path)) this.declined.add(path);
        }
        takeOver();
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
  private async takeOver(tab: Tab | undefined): Promise<void> {
    const file = tab && fileIn(tab);
    if (!file || isOurs(tab) || this.notCards.has(tab) || this.declined.has(file.path)) return;
    const { group, isPreview: preview } = tab;
    if (!(await holdsCard(this.server, file))) {
      if (!this.server.isDown) this.notCards.add(tab);
      return;
    }
    // VS Code makes its tab objects anew when it opens a custom editor.
    const { viewColumn } = group;
    const isReplaced = (each: Tab) =>
      each.group.viewColumn === viewColumn && !isOurs(each) && fileIn(each)?.path === file.path;
    if (!allTabs().some((each) => each.isActive && isReplaced(each))) return;
    const options = { viewColumn, preview, preserveFocus: true };
    await commands.executeCommand("vscode.openWith", file, CARD_TAB, options);
    await window.tabGroups.close(allTabs().filter(isReplaced), true);
  }
}

function allTabs(): Tab[] {
  return window.tabGroups.all.flatMap(({ tabs }) => tabs);
}

function isOurs({ input }: Tab): boolean {
  return input instanceof TabInputCustom && input.viewType === CARD_TAB;
}

/** A picture's tab is a custom one, and an archive's is a text one that says it is binary. */
function fileIn({ input }: Tab): Uri | undefined {
  const uri = input instanceof TabInputCustom || input instanceof TabInputText ? input.uri : null;
  return uri?.scheme === "file" && isContainer(uri) ? uri : undefined;
}
