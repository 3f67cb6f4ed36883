import * as vscode from 'vscode';
import type { Site, Story } from '../../../trace/viewer/src/story.ts';

const withPlainEndings = (text: string) => text.replaceAll('\r\n', '\n');

/** Highlights the line at which the panel stands, in the editors that show it. */
export class CurrentLine implements vscode.Disposable {
  readonly #decoration = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor('editor.stackFrameHighlightBackground'),
    overviewRulerColor: new vscode.ThemeColor('debugIcon.breakpointCurrentStackframeForeground'),
  });
  readonly #subscriptions = vscode.Disposable.from(
    this.#decoration,
    vscode.window.onDidChangeVisibleTextEditors(() => this.#draw({ reveal: true })),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (this.#sources.has(document.uri.toString())) this.#draw();
    }),
  );
  /** The file of the trace that each URI stands for, as it was run. */
  readonly #sources = new Map<string, { file: string; text: string }>();
  #site: Site | undefined;

  follow(uris: Record<string, string>, sources: Story['sources']): void {
    this.#sources.clear();
    for (const { file, text } of sources) {
      const uri = uris[file];
      if (uri) this.#sources.set(vscode.Uri.parse(uri).toString(), { file, text: withPlainEndings(text) });
    }
    this.moveTo(undefined);
  }

  moveTo(site: Site | undefined): void {
    this.#site = site;
    this.#draw({ reveal: true });
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  /** After an edit, even one made during the run, the trace's line numbers no longer fit the document. */
  #isTraced(document: vscode.TextDocument, file: string): boolean {
    const source = this.#sources.get(document.uri.toString());
    return source?.file === file && source.text === withPlainEndings(document.getText());
  }

  #draw({ reveal } = { reveal: false }): void {
    const site = this.#site;
    for (const editor of vscode.window.visibleTextEditors) {
      if (!site || !this.#isTraced(editor.document, site.file)) {
        editor.setDecorations(this.#decoration, []);
        continue;
      }
      const line = new vscode.Range(site.line - 1, 0, site.line - 1, 0);
      editor.setDecorations(this.#decoration, [line]);
      if (reveal) editor.revealRange(line, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    }
  }
}
