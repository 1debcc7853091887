import { setTimeout } from "node:timers/promises";
import {
  EventEmitter,
  type ExtensionContext,
  type TextDocument,
  Uri,
  window,
  workspace,
} from "vscode";
import { State } from "vscode-languageclient";
import { Client } from "./client";
import { install, ownEnvironment, wantsInstall } from "./install";
import { locateServer } from "./locate";
import type { Status } from "./protocol";

// A program that never answers would otherwise hold up every later restart.
const START_TIMEOUT_MS = 60_000;

/** Runs promptsize-lsp, and keeps what it last said about each open document. */
export class Server {
  private readonly log = window.createOutputChannel("promptsize", { log: true });
  private readonly statuses = new Map<string, Status>();
  private readonly changed = new EventEmitter<void>();
  private client: Client | undefined;
  private started: Promise<void> = Promise.resolve();

  readonly onChange = this.changed.event;
  isDown = false;
  isInstalling = false;

  constructor(private readonly context: ExtensionContext) {
    context.subscriptions.push(
      this.log,
      workspace.onDidCloseTextDocument(({ uri }) => this.statuses.delete(uri.toString())),
    );
  }

  /** Undefined while the server has yet to see the document's latest edit. */
  status(document: TextDocument): Status | undefined {
    const status = this.statuses.get(document.uri.toString());
    return status?.version === document.version ? status : undefined;
  }

  isCatchingUp(document: TextDocument): boolean {
    return this.statuses.has(document.uri.toString()) && !this.status(document);
  }

  async running(): Promise<Client> {
    await this.started;
    if (!this.client?.isRunning()) throw new Error("The promptsize server is not running.");
    return this.client;
  }

  async request<Result>(method: string, parameters: object): Promise<Result> {
    return (await this.running()).sendRequest(method, parameters);
  }

  execute<Result>(command: string, uri: Uri): Promise<Result> {
    const parameters = { command: `promptsize.server.${command}`, arguments: [uri.toString()] };
    return this.request("workspace/executeCommand", parameters);
  }

  /** Calls that overlap take turns, so there is never a second server. */
  restart(): Promise<void> {
    this.started = this.started
      .then(() => this.stop())
      .then(() => this.start())
      .catch((error) => this.fail(error));
    return this.started;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // A server that has already died can't be stopped, and needn't be.
    await client?.dispose().catch(() => {});
  }

  private async start(): Promise<void> {
    // Half an installation may already have its executable.
    if (this.isInstalling) return;
    const command = locateServer(ownEnvironment(this.context));
    this.reset(!command);
    if (!command) {
      // Not awaited: an offer that is never answered must not hold up later restarts.
      this.offerInstall().catch((error) => this.fail(error));
      return;
    }
    this.log.info(`Starting ${command}`);
    // Outside the workspace, because Windows looks for programs such as git in the working folder.
    const client = new Client({ command, options: { cwd: this.context.extensionPath } }, this.log);
    client.onNotification("promptsize/status", (status: Status) => {
      this.statuses.set(Uri.parse(status.uri).toString(), status);
      this.changed.fire();
    });
    client.onDidChangeState(({ newState }) => {
      if (client === this.client) this.reset(newState === State.Stopped);
    });
    this.client = client;
    await Promise.race([client.start().catch(() => {}), setTimeout(START_TIMEOUT_MS)]);
    if (!client.isRunning()) throw new Error(`${command} did not start. The log has its output.`);
  }

  private async offerInstall(): Promise<void> {
    if (!(await wantsInstall()) || this.isInstalling) return;
    this.isInstalling = true;
    this.changed.fire();
    await install(this.context, this.log).finally(() => {
      this.isInstalling = false;
    });
    await this.restart();
  }

  private reset(isDown: boolean): void {
    this.isDown = isDown;
    this.statuses.clear();
    this.changed.fire();
  }

  private fail(error: Error): void {
    this.reset(true);
    this.log.error(error.message);
    window.showErrorMessage(error.message, "Show Log").then((show) => show && this.log.show());
  }
}
