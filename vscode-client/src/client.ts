import { CodeAction, type Diagnostic, type LogOutputChannel } from "vscode";
import {
  CloseAction,
  type ErrorHandler,
  type Executable,
  LanguageClient,
  type Middleware,
  RevealOutputChannelOn,
} from "vscode-languageclient/node";
import { rewriterCommand } from "./model";
import { CARD_SCHEME } from "./protocol";

const HAVE_AN_OUTLINE = ["json", "markdown", "chatagent", "instructions", "prompt", "skill"];
const LONGEST_SQUIGGLE = 60;

/** A finding can span pages, and a squiggle under all of them makes the prompt hard to read. */
function toneDown(diagnostic: Diagnostic): Diagnostic {
  const { range } = diagnostic;
  const furthest = range.start.translate(0, LONGEST_SQUIGGLE);
  if (furthest.isBefore(range.end)) diagnostic.range = range.with({ end: furthest });
  // The decorations fade the text past a limit, and twice would be too faint.
  diagnostic.tags = [];
  return diagnostic;
}

const middleware: Middleware = {
  handleDiagnostics: (uri, diagnostics, next) => next(uri, diagnostics.map(toneDown)),

  // VS Code highlights an action's diagnostics while its menu is open.
  async provideCodeActions(document, range, context, token, next) {
    const actions = await next(document, range, context, token);
    for (const action of actions ?? []) {
      if (action instanceof CodeAction) action.diagnostics = action.diagnostics?.map(toneDown);
    }
    return actions;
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
        proseCommand: "promptsize.editAsProse",
        previewCommand: "promptsize.previewFix",
        shortenCommand: "promptsize.shorten",
        askModel: true,
        rewriter: rewriterCommand(),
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
