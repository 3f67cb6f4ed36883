import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { baseName } from '../../../trace/viewer/src/format.ts';
import type { ReplayMessage } from './messages.ts';
import type { Recorder } from './recorder.ts';
import { whileRunning } from './running.ts';
import { execute, type RunRequest } from './server.ts';
import type { Stage } from './stage.ts';

function changed(run: RunRequest, message: ReplayMessage): RunRequest {
  switch (message.type) {
    case 'click':
      return { ...run, clicks: [...(run.clicks ?? []), `${message.selector}@${message.ms}`] };
    case 'request': {
      const { method, path, body, ms } = message;
      return { ...run, requests: [...(run.requests ?? []), { request: `${method} ${path}@${ms}`, body }] };
    }
    case 'reset':
      return { ...run, clicks: [], requests: [], explore: false };
    case 'explore':
      return { ...run, explore: true };
  }
}

/** Runs traces, and shows the latest. */
export class Tracer {
  readonly #client: LanguageClient;
  readonly #stage: Stage;
  readonly #recorder: Recorder;
  /** The last call that was typed for each template. */
  readonly #typed = new Map<string, string>();
  #pending: object | undefined;

  constructor(client: LanguageClient, stage: Stage, recorder: Recorder) {
    this.#client = client;
    this.#stage = stage;
    this.#recorder = recorder;
  }

  /** Traces what a lens or a code action names, once the user has given a call its arguments. */
  async traceOffered({ template, ...run }: RunRequest): Promise<void> {
    if (!template) return this.trace(run);
    const value = this.#typed.get(template) ?? template;
    const valueSelection: [number, number] = [value.indexOf('(') + 1, value.length - 1];
    const call = await vscode.window.showInputBox({ prompt: 'Fill in the arguments.', value, valueSelection });
    if (!call) return;
    this.#typed.set(template, call);
    await this.trace({ ...run, calls: run.calls?.map(() => call) });
  }

  async trace(run: RunRequest, startMs?: number): Promise<void> {
    const turn = {};
    this.#pending = turn;
    await whileRunning(this.#client, run.uri, async () => {
      const { id, uris, routes = [], lacks, ...story } = await execute(this.#client, 'replay', run);
      if (this.#pending !== turn) return;
      const inputs = [...(run.clicks ?? []), ...(run.requests ?? []).map(({ request }) => request)];
      this.#stage.show({
        id,
        uris,
        title: `Trace of ${baseName(vscode.Uri.parse(run.uri).path)}`,
        shown: { story, replay: { inputs, routes }, startMs },
        again: () => this.trace(run, startMs),
        change: (message) => this.trace(changed(run, message), 'ms' in message ? message.ms : undefined),
      });
      if (lacks) this.#offerRecording(run.uri, lacks);
    });
    if (this.#pending === turn) this.#pending = undefined;
  }

  /** Keeps the trace that is under way from being shown, and says whether there was one. */
  drop(): boolean {
    const wasPending = this.#pending !== undefined;
    this.#pending = undefined;
    return wasPending;
  }

  async #offerRecording(uri: string, api: string): Promise<void> {
    const message = `runswhen: This program needs ${api}, which a trace lacks. A recording runs it on real Node.`;
    if (await vscode.window.showWarningMessage(message, 'Record…')) await this.#recorder.record({ uri });
  }
}
