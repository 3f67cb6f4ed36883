import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { HostStatus } from './host-status.ts';
import { OrderReport } from './order-report.ts';
import { Recorder } from './recorder.ts';
import { showFailure, stop } from './running.ts';
import { createClient, execute, isSupported } from './server.ts';
import { Stage } from './stage.ts';
import { Staleness } from './staleness.ts';
import { Tracer } from './tracer.ts';

let started: LanguageClient | undefined;

/** Where the cursor is. The line counts from 1. */
interface Place {
  uri: string;
  line: number;
}

function activePlace(): Place | undefined {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !isSupported(editor.document)) return undefined;
  return { uri: editor.document.uri.toString(), line: editor.selection.active.line + 1 };
}

/** Menus and the key binding depend on this context. */
function updateSupported(): void {
  vscode.commands.executeCommand('setContext', 'runswhen.supported', activePlace() !== undefined);
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const client = createClient(context, {
    // The lenses and the code actions ask the server for a run. Here they open the panel too.
    executeCommand(command, args, next) {
      if (command === 'runswhen.trace') return tracer.traceOffered(args[0]);
      if (command === 'runswhen.record') return recorder.record(args[0]);
      return next(command, args);
    },
  });
  const staleness = new Staleness(client);
  const stage = new Stage(client, staleness, context.extensionUri);
  const recorder: Recorder = new Recorder(client, stage);
  const tracer: Tracer = new Tracer(client, stage, recorder);
  const hostStatus = new HostStatus(client);
  const orderReport = new OrderReport(client, staleness);

  const atCursor = (command: string, action: (place: Place) => Promise<unknown>) =>
    vscode.commands.registerCommand(`runswhen.${command}`, () => {
      const place = activePlace();
      if (!place) return vscode.window.showInformationMessage('runswhen needs a script or a page to work on.');
      return action(place).catch((error) => void showFailure(client, error));
    });

  context.subscriptions.push(
    staleness,
    stage,
    recorder,
    hostStatus,
    orderReport,
    atCursor('traceFile', ({ uri }) => tracer.trace({ uri })),
    atCursor('exploreFile', ({ uri }) => tracer.trace({ uri, explore: true })),
    atCursor('chooseRecording', (place) => recorder.choose(place)),
    atCursor('lookForRaces', (place) => recorder.choose({ ...place, explore: true })),
    atCursor('showOrder', ({ uri }) => orderReport.show(uri)),
    atCursor('toggleFunctionOrder', (place) => execute(client, 'detail', place)),
    atCursor('chooseHost', ({ uri }) => hostStatus.choose(uri)),
    vscode.commands.registerCommand('runswhen.stopTrace', () => stop(client, tracer.drop())),
    vscode.commands.registerCommand('runswhen.clearTrace', () => stage.clear()),
    vscode.window.onDidChangeActiveTextEditor(updateSupported),
    // A change of language arrives as an open.
    vscode.workspace.onDidOpenTextDocument(updateSupported),
  );
  updateSupported();
  await client.start();
  started = client;
}

export async function deactivate(): Promise<void> {
  await started?.stop();
}
