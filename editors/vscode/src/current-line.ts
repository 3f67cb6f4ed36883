import * as vscode from 'vscode';
import type { Site } from '../../../trace/viewer/src/story.ts';

/** Highlights the line at which the panel stands, in the editors that show it. */
export class CurrentLine implements vscode.Disposable {
  readonly #decoration = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor('editor.stackFrameHighlightBackground'),
    overviewRulerColor: new vscode.ThemeColor('debugIcon.breakpointCurrentStackframeForeground'),
  });
  readonly #subscriptions = vscode.Disposable.from(
    this.#decoration,
    vscode.window.onDidChangeVisibleTextEditors(() => this.#draw()),
    vscode.workspace.onDidChangeTextDocument((event) => this.#forgetIfEdited(event)),
  );
  /** The file of the trace that each URI stands for. */
  #files = new Map<string, string>();
  #site: Site | undefined;

  follow(uris: Record<string, string>): void {
    this.#files = new Map(Object.entries(uris).map(([file, uri]) => [vscode.Uri.parse(uri).toString(), file]));
    this.moveTo(undefined);
  }

  moveTo(site: Site | undefined): void {
    this.#site = site;
    this.#draw();
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  /** After an edit, the trace's line numbers no longer fit the document. */
  #forgetIfEdited({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (contentChanges.length > 0 && this.#files.delete(document.uri.toString())) this.#draw();
  }

  #draw(): void {
    const site = this.#site;
    for (const editor of vscode.window.visibleTextEditors) {
      if (!site || this.#files.get(editor.document.uri.toString()) !== site.file) {
        editor.setDecorations(this.#decoration, []);
        continue;
      }
      const line = new vscode.Range(site.line - 1, 0, site.line - 1, 0);
      editor.setDecorations(this.#decoration, [line]);
      editor.revealRange(line, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    }
  }
}
