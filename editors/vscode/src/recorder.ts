import * as vscode from 'vscode';
import { type LanguageClient, ShowMessageRequest, type ShowMessageRequestParams } from 'vscode-languageclient/node';
import { whileRunning } from './running.ts';
import { execute, type RecordRequest } from './server.ts';
import type { Stage } from './stage.ts';

/** Asks in a dialog. A notification would cut the command short, and take part of it for a link. */
function askConsent({ message, actions = [] }: ShowMessageRequestParams) {
  const [question = '', ...details] = message.split('\n\n');
  return vscode.window
    .showWarningMessage(question, { modal: true, detail: details.join('\n\n') }, ...actions)
    .then((action) => action ?? null);
}

/** Keeps VS Code from drawing `$(name)` in a user's text as an icon. */
const literal = (text: string) => text.replaceAll('$(', '\\$(');

/** Records real Node. The server works out the command, and asks before it runs it. */
export class Recorder implements vscode.Disposable {
  readonly #client: LanguageClient;
  readonly #stage: Stage;
  readonly #subscription: vscode.Disposable;

  constructor(client: LanguageClient, stage: Stage) {
    this.#client = client;
    this.#stage = stage;
    this.#subscription = client.onRequest(ShowMessageRequest.type, askConsent);
  }

  /** Offers the test on a line, the file, and the scripts of its package. */
  async choose(request: RecordRequest): Promise<void> {
    const items = (await execute(this.#client, 'targets', request)).map(({ target, title, command, script }) => ({
      target,
      label: literal(title),
      detail: literal(script ?? command),
    }));
    const placeHolder = request.explore ? 'Look for races in…' : 'Record on real Node…';
    const chosen = await vscode.window.showQuickPick(items, { placeHolder });
    if (chosen) await this.record({ ...request, target: chosen.target });
  }

  record(request: RecordRequest): Promise<void> {
    return whileRunning(this.#client, request.uri, async () => {
      const { id, uris, subject, summary, report, ...story } = await execute(this.#client, 'record', request);
      const again = () => this.record(request);
      this.#stage.show({ id, uris, title: `Recording of ${subject}`, shown: { story }, again });
      this.#client.outputChannel.appendLine(report);
      vscode.window
        .showInformationMessage(`runswhen: ${summary}`, 'Show the report')
        .then((choice) => choice && this.#client.outputChannel.show(true));
    });
  }

  dispose(): void {
    this.#subscription.dispose();
  }
}
