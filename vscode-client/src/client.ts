import { DiagnosticTag, type LogOutputChannel } from "vscode";
import {
  CloseAction,
  type ErrorHandler,
  type Executable,
  LanguageClient,
  type Middleware,
  RevealOutputChannelOn,
} from "vscode-languageclient/node";
import { CARD_SCHEME } from "./protocol";

const HAVE_AN_OUTLINE = ["markdown", "json"];
const PAST_ANY_LINE_END = 2 ** 30;

/** Drops what the server sends for plainer editors, and VS Code would show twice. */
const middleware: Middleware = {
  // Text past the budget is faded already. A squiggle under all of it makes it hard to read.
  handleDiagnostics(uri, diagnostics, next) {
    for (const each of diagnostics) {
      if (each.range.isSingleLine || !each.tags?.includes(DiagnosticTag.Unnecessary)) continue;
      each.range = each.range.with({ end: each.range.start.with(undefined, PAST_ANY_LINE_END) });
    }
    next(uri, diagnostics);
  },

  // A second outline would also put its provider's name in the breadcrumbs.
  provideDocumentSymbols: (document, token, next) =>
    HAVE_AN_OUTLINE.includes(document.languageId) ? undefined : next(document, token),
};

export class Client extends LanguageClient {
  constructor(server: Executable, log: LogOutputChannel) {
    super("promptsize", server, {
      // Prompts come in any language, so the server decides which documents matter.
      documentSelector: ["file", "untitled", CARD_SCHEME].map((scheme) => ({ scheme })),
      initializationOptions: {
        status: true,
        semanticTokens: false,
        lensCommand: "promptsize.explain",
      },
      initializationFailedHandler: () => false,
      middleware,
      outputChannel: log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
    });
  }

  /** Only logs, since the library would raise several notifications for one failure. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  /** A server that crashes is started again, but one that never came up is not. */
  override createDefaultErrorHandler(maxRestartCount?: number): ErrorHandler {
    const usual = super.createDefaultErrorHandler(maxRestartCount);
    return {
      error: (...details) => usual.error(...details),
      closed: () => (this.isRunning() ? usual.closed() : { action: CloseAction.DoNotRestart }),
    };
  }
}
