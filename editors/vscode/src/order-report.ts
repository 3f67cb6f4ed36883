import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { execute } from './server.ts';

const REPORT = vscode.Uri.parse('runswhen:Predicted order');

/** The read-only document that shows the latest predicted order. */
export class OrderReport implements vscode.Disposable {
  readonly #client: LanguageClient;
  readonly #changes = new vscode.EventEmitter<vscode.Uri>();
  readonly #provider = vscode.workspace.registerTextDocumentContentProvider(REPORT.scheme, {
    onDidChange: this.#changes.event,
    provideTextDocumentContent: () => this.#text,
  });
  #text = '';

  constructor(client: LanguageClient) {
    this.#client = client;
  }

  async show(uri: string): Promise<void> {
    this.#text = (await execute(this.#client, 'order', { uri })).report;
    this.#changes.fire(REPORT);
    await vscode.window.showTextDocument(REPORT, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
  }

  dispose(): void {
    this.#provider.dispose();
    this.#changes.dispose();
  }
}
