import type * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { CurrentLine } from './current-line.ts';
import type { PanelMessage, ReplayMessage, Shown } from './messages.ts';
import { Panel } from './panel.ts';
import { execute, type Kept } from './server.ts';
import type { Staleness } from './staleness.ts';

/** A trace or a recording, and what its panel's buttons do. */
export interface Act extends Kept {
  title: string;
  shown: Shown;
  again(): void;
  change?(message: ReplayMessage): void;
}

/** Shows the latest run in the panel, and keeps the editors in step with it. */
export class Stage implements vscode.Disposable {
  readonly #client: LanguageClient;
  readonly #staleness: Staleness;
  readonly #panel: Panel;
  readonly #currentLine = new CurrentLine();
  #act: Act | undefined;
  #watch: vscode.Disposable | undefined;

  constructor(client: LanguageClient, staleness: Staleness, extensionUri: vscode.Uri) {
    this.#client = client;
    this.#staleness = staleness;
    this.#panel = new Panel(extensionUri, {
      onMessage: (message) => this.#onMessage(message),
      onClose: () => this.#leave(),
    });
  }

  show(act: Act): void {
    this.#leave();
    this.#act = act;
    this.#currentLine.follow(act.uris, act.shown.story.sources);
    this.#panel.show(act.title, act.shown);
    this.#watch = this.#staleness.watch(act.id, (reason) => this.#panel.markStale(reason));
  }

  async clear(): Promise<void> {
    this.#panel.dispose();
    await execute(this.#client, 'clear', {});
  }

  dispose(): void {
    this.#panel.dispose();
    this.#currentLine.dispose();
  }

  #leave(): void {
    this.#act = undefined;
    this.#watch?.dispose();
    this.#currentLine.follow({}, []);
  }

  #onMessage(message: Exclude<PanelMessage, { type: 'ready' }>): void {
    const act = this.#act;
    if (!act) return;
    switch (message.type) {
      case 'site':
        this.#currentLine.moveTo(message.site);
        break;
      case 'outcome':
        execute(this.#client, 'outcome', { id: act.id, outcome: message.outcome });
        break;
      case 'again':
        act.again();
        break;
      default:
        act.change?.(message);
    }
  }
}
