import {
  type Disposable,
  type ExtensionContext,
  type InlayHint,
  languages,
  OverviewRulerLane,
  Range,
  type TextDocument,
  type TextEditor,
  ThemeColor,
  window,
} from "vscode";
import { toRange } from "./ranges";
import type { Server } from "./server";

export function decorations(server: Server, context: ExtensionContext): Disposable[] {
  const create = window.createTextEditorDecorationType;
  const backgroundColor = new ThemeColor("promptsize.neverTrimBackground");
  const cutColor = new ThemeColor("promptsize.cut");
  const types = {
    protectedLines: create({ backgroundColor, isWholeLine: true }),
    protectedText: create({ backgroundColor }),
    lock: create({
      light: { gutterIconPath: context.asAbsolutePath("media/lock-light.svg") },
      dark: { gutterIconPath: context.asAbsolutePath("media/lock-dark.svg") },
    }),
    // It takes no width, since lines would wrap without regard to it. Its label is an inlay hint.
    cut: create({
      before: {
        contentText: "\u00a0",
        width: "3px",
        margin: "0 0 0 -3px",
        backgroundColor: cutColor,
      },
      overviewRulerColor: cutColor,
      overviewRulerLane: OverviewRulerLane.Full,
    }),
    faded: create({ opacity: "0.7" }),
  };

  function draw(editor: TextEditor) {
    const { document } = editor;
    // Until then the editor moves the old decorations along with the text.
    if (server.isCatchingUp(document)) return;
    const status = server.status(document);
    const neverTrim = (status?.neverTrim ?? []).map(toRange);
    const cuts = (status?.cuts ?? []).map(toRange);
    const lines = neverTrim.filter((range) => fillsItsLines(document, range));
    const text = neverTrim.filter((range) => !fillsItsLines(document, range));
    editor.setDecorations(types.protectedLines, lines.map(withoutFinalBreak));
    editor.setDecorations(types.protectedText, text);
    editor.setDecorations(types.lock, neverTrim.map(startOf));
    editor.setDecorations(types.cut, cuts.map(startOf));
    const unsent = [...cuts, ...(status?.neverSent ?? []).map(toRange)];
    editor.setDecorations(
      types.faded,
      unsent.flatMap((range) => byLine(document, range)),
    );
  }

  function provideInlayHints(document: TextDocument): InlayHint[] {
    return (server.status(document)?.cuts ?? []).map((cut) => ({
      position: toRange(cut).start,
      label: "budget ends",
      paddingLeft: true,
    }));
  }

  const drawAll = () => window.visibleTextEditors.forEach(draw);
  return [
    ...Object.values(types),
    server.onChange(drawAll),
    languages.registerInlayHintsProvider("*", {
      provideInlayHints,
      onDidChangeInlayHints: server.onChange,
    }),
    window.onDidChangeVisibleTextEditors(drawAll),
  ];
}

/** A decoration that spans lines would also fade the counts at their ends. */
function byLine(document: TextDocument, range: Range): Range[] {
  const { start, end } = document.validateRange(range);
  const lines = Array.from({ length: end.line - start.line + 1 }, (_, at) => start.line + at);
  return lines.flatMap((line) => document.lineAt(line).range.intersection(range) ?? []);
}

function fillsItsLines(document: TextDocument, range: Range): boolean {
  const { start, end } = document.validateRange(range);
  const endsLine = end.character === 0 || end.isEqual(document.lineAt(end).range.end);
  return start.character === 0 && endsLine;
}

/** A range that ends at the start of a line would tint that line too. */
function withoutFinalBreak(range: Range): Range {
  const { end, isSingleLine } = range;
  return end.character > 0 || isSingleLine ? range : range.with({ end: end.translate(-1) });
}

function startOf({ start }: Range): Range {
  return new Range(start, start);
}
