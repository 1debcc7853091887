import { commands, type Uri } from "vscode";
import type { ResponseError } from "vscode-languageclient";
import { fileChanges } from "./fixes";
import { warn } from "./notifications";
import type { Preview } from "./preview";
import type { Fix, Way } from "./protocol";
import type { Server } from "./server";

const BUTTONS = { move: "Move Text", rewrite: "Shorten with a Model", drop: "Drop Section" };

export async function trimToFit(server: Server, preview: Preview, file: Uri): Promise<void> {
  try {
    await preview.show(await server.execute<Fix>("trimToFit", file));
  } catch (error) {
    const { message, data } = error as ResponseError<{ ways?: Way[] } | undefined>;
    await offerWays(message, data?.ways ?? [], file);
  }
}

async function offerWays(message: string, ways: Way[], file: Uri): Promise<void> {
  const choices = new Map<string | undefined, [command: string, ...unknown[]]>();
  for (const { means, fix } of ways) {
    if (fix) choices.set(BUTTONS[means], ["promptsize.previewFix", fix, await fileChanges(fix)]);
    else choices.set(BUTTONS[means], ["promptsize.shorten", file.toString()]);
  }
  // Not awaited, since a notification may never be answered.
  warn(message, ...ways.map(({ means }) => BUTTONS[means])).then((button) => {
    const chosen = choices.get(button);
    if (chosen) commands.executeCommand(...chosen);
  });
}
