import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { workspace } from "vscode";

const SERVER = "promptsize-lsp";
const WINDOWS = process.platform === "win32";

/** The first of: the setting, the workspace's environment, PATH, our own installation. */
export function locateServer(ownEnvironment: string): string | undefined {
  const trusted = workspace.isTrusted ? (workspace.workspaceFolders ?? []) : [];
  const folders = trusted.map((folder) => folder.uri.fsPath);

  // Without trust, VS Code hides the workspace's value. The user's own may still point into it.
  const setting = workspace.getConfiguration("promptsize").get("serverPath", "");
  const chosen = setting.replace(/^~(?=[\\/])/, homedir());
  if (isAbsolute(chosen) || (chosen && folders[0])) {
    const path = resolve(folders[0] ?? "", chosen);
    if (isExecutable(path)) return path;
    throw new Error(`promptsize.serverPath names ${path}, which is not an executable file.`);
  }

  const environments = folders.flatMap((folder) => [join(folder, ".venv"), join(folder, "venv")]);
  return [
    ...environments.map((environment) => inEnvironment(environment, SERVER)),
    ...onPath(SERVER),
    inEnvironment(ownEnvironment, SERVER),
  ].find(isExecutable);
}

export function inEnvironment(environment: string, program: string): string {
  return join(environment, WINDOWS ? "Scripts" : "bin", fileName(program));
}

/** Relative entries of PATH are skipped, since they could lead into the workspace. */
export function onPath(program: string): string[] {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, fileName(program))).filter(isExecutable);
}

function fileName(program: string): string {
  return WINDOWS ? `${program}.exe` : program;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
