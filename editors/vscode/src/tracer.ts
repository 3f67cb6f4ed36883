import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { baseName } from '../../../trace/viewer/src/format.ts';
import type { Button } from '../../../trace/viewer/src/story.ts';
import { CurrentLine } from './current-line.ts';
import type { PanelMessage } from './messages.ts';
import { Panel } from './panel.ts';
import { execute, isCancellation, type RunRequest } from './server.ts';

function withInput(run: RunRequest, { click, request }: Button, ms: number): RunRequest {
  if (click) return { ...run, clicks: [...(run.clicks ?? []), `${click}@${ms}`] };
  return { ...run, requests: [...(run.requests ?? []), { request: `${request}@${ms}` }] };
}

/** Runs traces, and shows the latest in the panel. */
export class Tracer implements vscode.Disposable {
  readonly #client: LanguageClient;
  readonly #panel: Panel;
  readonly #currentLine = new CurrentLine();
  #shown: RunRequest | undefined;
  #pending: RunRequest | undefined;

  constructor(client: LanguageClient, extensionUri: vscode.Uri) {
    this.#client = client;
    this.#panel = new Panel(extensionUri, {
      onMessage: (message) => this.#onMessage(message),
      onClose: () => this.#currentLine.follow({}),
    });
  }

  async trace(run: RunRequest, startMs?: number): Promise<void> {
    this.#setPending(run);
    try {
      // The server traces open documents, and the panel can outlive the editor.
      await vscode.workspace.openTextDocument(vscode.Uri.parse(run.uri));
      const { uris, ...story } = await execute(this.#client, 'replay', run);
      if (this.#pending !== run) return;
      this.#shown = run;
      this.#currentLine.follow(uris);
      const inputs = [...(run.clicks ?? []), ...(run.requests ?? []).map(({ request }) => request)];
      this.#panel.show(`Trace of ${baseName(vscode.Uri.parse(run.uri).path)}`, { story, inputs, startMs });
    } catch (error) {
      if (!isCancellation(error)) vscode.window.showErrorMessage(`runswhen: ${(error as Error).message}`);
    } finally {
      if (this.#pending === run) this.#setPending(undefined);
    }
  }

  async clear(): Promise<void> {
    this.#panel.dispose();
    await execute(this.#client, 'clear', {});
  }

  dispose(): void {
    this.#panel.dispose();
    this.#currentLine.dispose();
  }

  #setPending(run: RunRequest | undefined): void {
    this.#pending = run;
    vscode.commands.executeCommand('setContext', 'runswhen.tracing', run !== undefined);
  }

  #onMessage(message: PanelMessage): void {
    const run = this.#shown;
    if (!run) return;
    switch (message.type) {
      case 'site':
        this.#currentLine.moveTo(message.site);
        break;
      case 'input':
        this.trace(withInput(run, message.pressed, message.ms), message.ms);
        break;
      case 'reset':
        this.trace({ uri: run.uri });
        break;
      case 'explore':
        this.trace({ ...run, explore: true });
        break;
    }
  }
}
