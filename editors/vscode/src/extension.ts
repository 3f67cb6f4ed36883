import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { HostStatus } from './host-status.ts';
import { OrderReport } from './order-report.ts';
import { createClient, execute, isSupported } from './server.ts';
import { Tracer } from './tracer.ts';

let running: LanguageClient | undefined;

function activeUri(): string | undefined {
  const document = vscode.window.activeTextEditor?.document;
  return document && isSupported(document) ? document.uri.toString() : undefined;
}

function registerForActiveFile(command: string, action: (uri: string) => Promise<void>): vscode.Disposable {
  return vscode.commands.registerCommand(command, () => {
    const uri = activeUri();
    return uri ? action(uri) : vscode.window.showInformationMessage('runswhen needs a script or a page to work on.');
  });
}

/** Menus and the key binding depend on this context. */
function updateSupported(): void {
  vscode.commands.executeCommand('setContext', 'runswhen.supported', activeUri() !== undefined);
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const client = createClient(context, {
    // The lenses and the code action ask the server for a trace. Here they open the panel too.
    executeCommand: (command, args, next) =>
      command === 'runswhen.trace' ? tracer.trace(args[0]) : next(command, args),
  });
  const tracer: Tracer = new Tracer(client, context.extensionUri);
  const hostStatus = new HostStatus(client);
  const orderReport = new OrderReport(client);

  context.subscriptions.push(
    tracer,
    hostStatus,
    orderReport,
    registerForActiveFile('runswhen.traceFile', (uri) => tracer.trace({ uri })),
    registerForActiveFile('runswhen.exploreFile', (uri) => tracer.trace({ uri, explore: true })),
    registerForActiveFile('runswhen.showOrder', (uri) => orderReport.show(uri)),
    registerForActiveFile('runswhen.chooseHost', (uri) => hostStatus.choose(uri)),
    vscode.commands.registerCommand('runswhen.stopTrace', () => execute(client, 'stop', {})),
    vscode.commands.registerCommand('runswhen.clearTrace', () => tracer.clear()),
    vscode.window.onDidChangeActiveTextEditor(updateSupported),
    // A change of language arrives as an open.
    vscode.workspace.onDidOpenTextDocument(updateSupported),
  );
  updateSupported();
  await client.start();
  running = client;
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
