import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { showFailure } from './running.ts';
import { execute } from './server.ts';
import type { Staleness } from './staleness.ts';

const REPORT = vscode.Uri.parse('runswhen:Predicted order');
const AGAIN = 'runswhen.predictAgain';

/** The read-only document that shows the latest predicted order, and says when that is out of date. */
export class OrderReport implements vscode.Disposable {
  readonly #client: LanguageClient;
  readonly #staleness: Staleness;
  readonly #changes = new vscode.EventEmitter<vscode.Uri>();
  readonly #subscriptions = vscode.Disposable.from(
    this.#changes,
    vscode.workspace.registerTextDocumentContentProvider(REPORT.scheme, {
      onDidChange: this.#changes.event,
      provideTextDocumentContent: () => this.#text,
    }),
    vscode.languages.registerCodeLensProvider({ scheme: REPORT.scheme }, { provideCodeLenses: () => this.#lenses }),
    vscode.commands.registerCommand(AGAIN, (uri: string) =>
      this.#predict(uri).catch((error) => showFailure(this.#client, error)),
    ),
  );
  #text = '';
  #lenses: vscode.CodeLens[] = [];
  #watch: vscode.Disposable | undefined;

  constructor(client: LanguageClient, staleness: Staleness) {
    this.#client = client;
    this.#staleness = staleness;
  }

  async show(uri: string): Promise<void> {
    await this.#predict(uri);
    await vscode.window.showTextDocument(REPORT, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  async #predict(uri: string): Promise<void> {
    await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
    const { id, report } = await execute(this.#client, 'order', { uri });
    this.#write(report, []);
    this.#watch?.dispose();
    this.#watch = this.#staleness.watch(id, (reason) => {
      const again = { title: 'Predict again', command: AGAIN, arguments: [uri] };
      this.#write(`Out of date. ${reason}\n\n${report}`, [new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), again)]);
    });
  }

  #write(text: string, lenses: vscode.CodeLens[]): void {
    this.#text = text;
    this.#lenses = lenses;
    this.#changes.fire(REPORT);
  }
}
