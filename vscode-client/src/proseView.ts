import {
  commands,
  type Disposable,
  type DocumentSymbol,
  FoldingRange,
  languages,
  type TextDocument,
  window,
} from "vscode";
import type { CardTabs } from "./cardTabs";
import { PROSE_LANGUAGE } from "./protocol";
import type { Server } from "./server";

/** Offers the prose view wherever a card is shown otherwise, and folds its sections. */
export function proseView(server: Server, cardTabs: CardTabs): Disposable[] {
  function offerButton() {
    const document = window.activeTextEditor?.document;
    if (document && server.isCatchingUp(document)) return;
    const address = cardTabs.active?.card?.uri ?? (document && server.status(document)?.proseUri);
    commands.executeCommand("setContext", "promptsize.hasProseView", !!address);
  }

  return [
    server.onChange(offerButton),
    cardTabs.onChange(offerButton),
    window.onDidChangeActiveTextEditor(offerButton),
    languages.registerFoldingRangeProvider(PROSE_LANGUAGE, { provideFoldingRanges }),
  ];
}

async function provideFoldingRanges({ uri }: TextDocument): Promise<FoldingRange[] | undefined> {
  const outline = "vscode.executeDocumentSymbolProvider";
  const symbols = await commands.executeCommand<DocumentSymbol[] | undefined>(outline, uri);
  return symbols?.map(({ range }) => new FoldingRange(range.start.line, range.end.line));
}
