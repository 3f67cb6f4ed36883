import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { execute, isCancellation } from './server.ts';

let count = 0;

function countRuns(change: number): void {
  count += change;
  vscode.commands.executeCommand('setContext', 'runswhen.running', count > 0);
}

/** Shows the first line of a failure. The rest, which is a command's own output, goes to the output channel. */
export async function showFailure(client: LanguageClient, error: unknown): Promise<void> {
  if (isCancellation(error)) return;
  const { message } = error as Error;
  const [headline, ...rest] = message.split('\n');
  if (rest.length > 0) {
    client.outputChannel.appendLine(message);
    client.outputChannel.show(true);
  }
  const offers = vscode.workspace.isTrusted ? [] : ['Manage Workspace Trust'];
  if (await vscode.window.showErrorMessage(`runswhen: ${headline}`, ...offers)) {
    await vscode.commands.executeCommand('workbench.trust.manage');
  }
}

/** Does work that runs a document, with the Stop button showing meanwhile. */
export async function whileRunning(client: LanguageClient, uri: string, work: () => Promise<void>): Promise<void> {
  countRuns(1);
  try {
    // The server runs open documents, and the panel can outlive the editor.
    await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
    await work();
  } catch (error) {
    showFailure(client, error);
  } finally {
    countRuns(-1);
  }
}

/** Stops all runs, and says so. A trace that had ended, but was not shown yet, counts as stopped. */
export async function stop(client: LanguageClient, droppedTrace: boolean): Promise<void> {
  const { stopped, message } = await execute(client, 'stop', {});
  vscode.window.showInformationMessage(`runswhen: ${stopped === 0 && droppedTrace ? 'Stopped the trace.' : message}`);
}
