import { execFile } from "node:child_process";
import { readdir, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { type ExtensionContext, type LogOutputChannel, ProgressLocation, window } from "vscode";
import { inEnvironment, onPath } from "./locate";

const run = promisify(execFile);
const PYTHONS = ["python3", "python", "py", "python3.13", "python3.12", "python3.11"];

/** Named by version, so that an updated extension doesn't talk to an older server. */
export function ownEnvironment(context: ExtensionContext): string {
  return join(context.globalStorageUri.fsPath, "server", context.extension.packageJSON.version);
}

export async function wantsInstall(): Promise<boolean> {
  const offer =
    "promptsize needs its language server. Install it into the extension's own storage? " +
    "This takes Python 3.11 or later, and pip downloads the dependencies.";
  return !!(await window.showInformationMessage(offer, "Install"));
}

export async function install(context: ExtensionContext, log: LogOutputChannel): Promise<void> {
  const progress = { location: ProgressLocation.Notification, title: "Installing promptsize" };
  await window.withProgress(progress, () => makeEnvironment(context, log));
}

async function makeEnvironment(context: ExtensionContext, log: LogOutputChannel): Promise<void> {
  const environment = ownEnvironment(context);
  const packed = context.asAbsolutePath("dist");
  const wheels = (await readdir(packed)).filter((name) => name.endsWith(".whl"));
  const python = await findPython();
  const removeAllVersions = () => rm(dirname(environment), { recursive: true, force: true });

  await removeAllVersions();
  try {
    // -I keeps modules in the working folder from standing in for venv and pip.
    await run(python, ["-I", "-m", "venv", environment]);
    const pip = ["-I", "-m", "pip", "install", "--no-input", ...wheels];
    log.info((await run(inEnvironment(environment, "python"), pip, { cwd: packed })).stdout);
  } catch (error) {
    await removeAllVersions();
    const { message, stdout } = error as Error & { stdout?: string };
    log.error(`${message}\n${stdout ?? ""}`);
    throw new Error("The server could not be installed. The log has Python's own message.");
  }
}

async function findPython(): Promise<string> {
  const check = ["-I", "-c", "import sys; sys.exit(sys.version_info < (3, 11))"];
  for (const python of PYTHONS.flatMap(onPath)) {
    if (await run(python, check).catch(() => false)) return python;
  }
  throw new Error("The server needs Python 3.11 or later, and there is none on PATH.");
}
