import type * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';

/** Hears from the server which of its results no longer fit the text or the host. */
export class Staleness implements vscode.Disposable {
  /** The news of a large result can come before the result itself. */
  readonly #early = new Map<number, string>();
  readonly #watchers = new Map<number, (reason: string) => void>();
  readonly #subscription: vscode.Disposable;

  constructor(client: LanguageClient) {
    this.#subscription = client.onNotification('runswhen/stale', ({ id, reason }: { id: number; reason: string }) => {
      const watcher = this.#watchers.get(id);
      if (watcher) watcher(reason);
      else this.#early.set(id, reason);
    });
  }

  /** Calls back when the result is stale, which may be at once, unless the watch has been disposed of. */
  watch(id: number, onStale: (reason: string) => void): vscode.Disposable {
    const reason = this.#early.get(id);
    if (reason) onStale(reason);
    this.#early.delete(id);
    this.#watchers.set(id, onStale);
    return { dispose: () => this.#watchers.delete(id) };
  }

  dispose(): void {
    this.#subscription.dispose();
  }
}
