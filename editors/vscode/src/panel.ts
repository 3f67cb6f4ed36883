import * as vscode from 'vscode';
import type { ExtensionMessage, PanelMessage, Shown } from './messages.ts';

function page(webview: vscode.Webview, assets: vscode.Uri): string {
  const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(assets, name));
  const policy = `default-src 'none'; script-src ${webview.cspSource}; style-src ${webview.cspSource}`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<link rel="stylesheet" href="${asset('webview.css')}">
</head>
<body><script src="${asset('webview.js')}"></script></body>
</html>`;
}

interface Listener {
  onMessage(message: Exclude<PanelMessage, { type: 'ready' }>): void;
  onClose(): void;
}

/** The one panel that holds the trace viewer. It opens when there is something to show. */
export class Panel implements vscode.Disposable {
  readonly #assets: vscode.Uri;
  readonly #listener: Listener;
  #panel: vscode.WebviewPanel | undefined;
  /** What a page that has just loaded must be told. */
  #told: ExtensionMessage[] = [];

  constructor(extensionUri: vscode.Uri, listener: Listener) {
    this.#assets = vscode.Uri.joinPath(extensionUri, 'dist');
    this.#listener = listener;
  }

  show(title: string, shown: Shown): void {
    this.#told = [];
    this.#tell({ type: 'show', shown });
    if (!this.#panel) {
      this.#panel = this.#open(title);
      return;
    }
    this.#panel.title = title;
    if (!this.#panel.visible) this.#panel.reveal(undefined, true);
  }

  markStale(reason: string): void {
    this.#tell({ type: 'stale', reason });
  }

  dispose(): void {
    this.#panel?.dispose();
  }

  #tell(message: ExtensionMessage): void {
    this.#told.push(message);
    this.#panel?.webview.postMessage(message);
  }

  #open(title: string): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel(
      'runswhen.trace',
      title,
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [this.#assets] },
    );
    panel.webview.onDidReceiveMessage((message: PanelMessage) => {
      if (message.type === 'ready') for (const told of this.#told) panel.webview.postMessage(told);
      else this.#listener.onMessage(message);
    });
    panel.onDidDispose(() => {
      this.#panel = undefined;
      this.#told = [];
      this.#listener.onClose();
    });
    panel.webview.html = page(panel.webview, this.#assets);
    return panel;
  }
}
