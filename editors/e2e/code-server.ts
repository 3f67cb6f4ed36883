// Starts code-server with the built extension, and drives its workbench.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import type { FrameLocator, Locator, Page } from 'playwright-core';
import {
  builtPackage,
  editorEnv,
  emptyDirectory,
  eventually,
  findOnPath,
  PATIENCE_MS,
  run,
  target,
} from './support.ts';

const ATTEMPT_MS = 5000;

const SETTINGS = {
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'editor.occurrencesHighlight': 'off',
  'extensions.autoCheckUpdates': false,
  'files.autoSave': 'off',
  'files.hotExit': 'off',
  'runswhen.timeoutMs': 2 * PATIENCE_MS,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'typescript.disableAutomaticTypeAcquisition': true,
  'window.autoDetectColorScheme': true,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
};

export interface CodeServer {
  url: string;
  stop(): Promise<void>;
}

export async function startCodeServer({ trusted }: { trusted: boolean }): Promise<CodeServer> {
  // conda-forge's needs the older Node.js that comes with it.
  const prefix = dirname(dirname(realpathSync(findOnPath('code-server'))));
  const node = join(prefix, 'bin/node');
  const entry = join(prefix, 'share/code-server/out/node/entry.js');
  const home = emptyDirectory();
  const env = {
    ...editorEnv,
    HOME: home,
    XDG_CONFIG_HOME: home,
    XDG_DATA_HOME: home,
    EXTENSIONS_GALLERY: '{}',
  };
  // Extensions get the PATH of a login shell, which the system's profile resets.
  writeFileSync(join(home, '.profile'), `export PATH='${process.env.PATH}'\n`);
  mkdirSync(join(home, 'code-server/User'), { recursive: true });
  writeFileSync(join(home, 'code-server/User/settings.json'), JSON.stringify(SETTINGS));
  const extensions = `--extensions-dir=${join(home, 'extensions')}`;
  run(node, [entry, extensions, '--install-extension', builtPackage(new RegExp(`-${target}-.*\\.vsix$`))], { env });

  const args = [extensions, '--auth=none', '--bind-addr=127.0.0.1:0', '--disable-telemetry', '--disable-update-check'];
  if (trusted) args.push('--disable-workspace-trust');
  const child = spawn(node, [entry, ...args], { env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  const exited = once(child, 'exit');
  const stop = async () => {
    if (child.pid && child.exitCode === null) process.kill(-child.pid, 'SIGKILL');
    await exited;
  };
  for await (const line of createInterface({ input: child.stdout, signal: AbortSignal.timeout(PATIENCE_MS) })) {
    const url = /listening on (http:\S+)/.exec(line)?.[1];
    if (url) {
      child.stdout.resume();
      return { url, stop };
    }
  }
  await stop();
  throw new Error('code-server did not start');
}

export class Workbench {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE_MS);
  }

  get editor(): Locator {
    return this.page.locator('.editor-group-container').first().locator('.editor-instance > .monaco-editor');
  }

  get panel(): FrameLocator {
    return this.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
  }

  get hostStatus(): Locator {
    return this.page.locator('[id="runswhen.runswhen.host"]');
  }

  line(text: string | RegExp): Locator {
    return this.editor.locator('.view-line', { hasText: text });
  }

  lens(title: string): Locator {
    return this.editor.locator('.codelens-decoration a', { hasText: title });
  }

  async load(server: CodeServer, folder: string): Promise<void> {
    await this.page.goto(`${server.url}?folder=${encodeURIComponent(folder)}`);
    await this.page.locator('.explorer-folders-view .monaco-list-row').first().waitFor();
  }

  /** Chooses from Go to File. Keys that are pressed while the workbench is busy can be lost, so it tries again. */
  async #pick(query: string, label: string): Promise<void> {
    const { page } = this;
    await eventually(async () => {
      await page.locator('.statusbar').click({ position: { x: 500, y: 5 } });
      await page.keyboard.press('F1');
      await page.locator('.quick-input-box input').fill(query, { timeout: ATTEMPT_MS });
      const row = page.locator('.quick-input-list .label-name').getByText(label, { exact: true });
      await row.first().click({ timeout: ATTEMPT_MS });
    });
  }

  command(title: string): Promise<void> {
    return this.#pick(`>${title}`, title);
  }

  async closeAll(): Promise<void> {
    await this.command('View: Close All Editors');
    await this.page.locator('.tabs-container .tab').first().waitFor({ state: 'detached' });
  }

  /** Opens a file alone, and waits until the server has it. */
  async open(name: string): Promise<void> {
    if (await this.page.locator('.tabs-container .tab').count()) await this.closeAll();
    await this.#pick(name, name);
    await this.page.locator('.tab.active', { hasText: name }).waitFor();
    await this.hostStatus.waitFor();
  }

  /** Rests the mouse on a word until a hover with the text appears. */
  async hover(line: string | RegExp, word: string, text: string): Promise<void> {
    await eventually(async () => {
      await this.page.mouse.move(0, 0);
      await this.line(line).getByText(word).first().hover({ timeout: ATTEMPT_MS });
      await this.page.locator('.monaco-hover:not(.hidden)', { hasText: text }).waitFor({ timeout: ATTEMPT_MS });
    });
  }

  /** Clicks a lens until something appears. The editor redraws lenses often, and a click that falls in between is lost. */
  async clickLens(title: string, effect: Locator): Promise<void> {
    await eventually(async () => {
      await this.lens(title).first().click({ timeout: ATTEMPT_MS });
      await effect.waitFor({ timeout: 3 * ATTEMPT_MS });
    });
  }

  async traceByLens(title: string): Promise<void> {
    await this.clickLens(title, this.page.locator('.tab', { hasText: 'Trace of' }));
    await this.panel.locator('.sentence').waitFor();
  }

  /** Presses one of the traced page's buttons at a virtual time, and waits for the replay. */
  async pressPageButton(name: string, ms: number): Promise<void> {
    const inputs = this.panel.getByRole('region', { name: 'Inputs' });
    await inputs.getByLabel('Time of the input').fill(String(ms));
    await inputs.getByRole('button', { name }).click();
    await inputs.getByText(`@${ms}`).waitFor();
  }
}
