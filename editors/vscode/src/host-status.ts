import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { execute, type HostAnswer } from './server.ts';

const CHOICES = [
  { host: 'auto', label: 'Detect', description: 'from the file, its imports and the page that loads it' },
  { host: 'node', label: 'Node', description: "Node's phases, process.nextTick and setImmediate" },
  { host: 'browser', label: 'Browser', description: 'tasks, frames and the DOM' },
];

/** The status bar item that shows the host assumed for the active document, and switches it. */
export class HostStatus implements vscode.Disposable {
  readonly #client: LanguageClient;
  readonly #item = vscode.window.createStatusBarItem('host', vscode.StatusBarAlignment.Right, 100);
  readonly #answers = new Map<string, HostAnswer>();
  readonly #subscriptions: vscode.Disposable;

  constructor(client: LanguageClient) {
    this.#client = client;
    this.#item.name = 'runswhen host';
    this.#item.command = 'runswhen.chooseHost';
    this.#subscriptions = vscode.Disposable.from(
      this.#item,
      client.onNotification('runswhen/host', (answer: HostAnswer) => this.#remember(answer)),
      vscode.window.onDidChangeActiveTextEditor(() => this.#draw()),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => {
        this.#answers.delete(uri.toString());
        this.#draw();
      }),
    );
  }

  async choose(uri: string): Promise<void> {
    const choice = await vscode.window.showQuickPick(CHOICES, { placeHolder: 'Where does this file run?' });
    if (choice) this.#remember(await execute(this.#client, 'host', { uri, host: choice.host }));
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  #remember(answer: HostAnswer): void {
    this.#answers.set(vscode.Uri.parse(answer.uri).toString(), answer);
    this.#draw();
  }

  #draw(): void {
    const answer = this.#answers.get(vscode.window.activeTextEditor?.document.uri.toString() ?? '');
    if (!answer) {
      this.#item.hide();
      return;
    }
    const name = CHOICES.find(({ host }) => host === answer.host)?.label;
    this.#item.text = `$(${answer.chosen ? 'pinned' : 'history'}) ${name}`;
    this.#item.tooltip = `runswhen assumes this host: ${answer.reason}. Click to switch.`;
    this.#item.show();
  }
}
