import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import type { Browser } from 'playwright-core';
import { type CodeServer, startCodeServer, Workbench } from './code-server.ts';
import { eventually, launchChromium, project } from './support.ts';

const folder = project();
writeFileSync(
  join(folder, 'capture.js'),
  'for (var i = 0; i < 3; i++) {\n  setTimeout(() => console.log(i), 10);\n}\n',
);
writeFileSync(join(folder, 'endless.js'), 'for (;;) Math.random();\n');

let browser: Browser;
let server: CodeServer;
let workbench: Workbench;

function useWorkbench(options: { trusted: boolean }): void {
  before(async () => {
    server = await startCodeServer(options);
    browser = await launchChromium();
    workbench = new Workbench(await browser.newPage({ viewport: { width: 1700, height: 1100 } }));
    await workbench.load(server, folder);
  });
  after(async () => {
    await browser?.close();
    await server?.stop();
  });
}

const press = (name: string) => workbench.panel.getByRole('button', { name, exact: true }).click();
const shown = (region: string, text: string | RegExp) =>
  workbench.panel.getByRole('region', { name: region, exact: true }).getByText(text).first().waitFor();

describe('a trusted workspace', () => {
  useWorkbench({ trusted: true });

  test('a hover says when a callback runs', async () => {
    await workbench.open('zero-delay.js');
    await workbench.hover(/setTimeout/, 'setTimeout', 'runs after sync code');
  });

  test('the lens traces, and stepping highlights the line in the editor', async () => {
    await workbench.open('zero-delay.js');
    await workbench.line(/'dessert'.*3/).waitFor();
    await workbench.traceByLens('Run with trace');
    await workbench.line(/'dessert'.*dessert/).waitFor();

    await press('Next task');
    await shown('Call stack', 'serveDessert');
    await workbench.panel.getByRole('region', { name: 'Console' }).getByText('dessert').click();
    const highlight = workbench.editor.locator('.view-overlays [class*="TextEditorDecorationType"]');
    await eventually(async () => {
      const [marked, line] = await Promise.all([highlight.boundingBox(), workbench.line(/'dessert'/).boundingBox()]);
      assert.ok(marked && line);
      assert.equal(marked.y, line.y);
    });

    await workbench.command('runswhen: Clear the trace');
    await workbench.line(/'dessert'.*dessert/).waitFor({ state: 'detached' });
    await highlight.waitFor({ state: 'detached' });
  });

  test('a diagnostic has a fix', async () => {
    await workbench.open('capture.js');
    const squiggle = workbench.editor.locator('.squiggly-error').first();
    await squiggle.waitFor();
    await workbench.command('Go to Next Problem (Error, Warning, Info)');
    await workbench.editor.locator('.marker-widget', { hasText: 'loop-var-capture' }).waitFor();
    await workbench.command('Quick Fix...');
    await workbench.page.locator('.action-widget .monaco-list-row.focused', { hasText: /\blet\b/ }).waitFor();
    await workbench.page.keyboard.press('Enter');
    await workbench.line(/for\s\(let\si/).waitFor();
    await squiggle.waitFor({ state: 'detached' });
    await workbench.command('View: Revert and Close Editor');
  });

  test("the bell's click waits while the page stares at the kettle", async () => {
    await workbench.open('tea-room.js');
    await workbench.hostStatus.getByText('Browser').waitFor();
    await workbench.traceByLens('Run with trace');
    await workbench.pressPageButton('Brew and stare', 100);
    await workbench.pressPageButton('Ring the bell', 1100);
    await shown('Call stack', 'stareAtKettle');
    await shown('Task queue', 'click #ring');
    await press('Next task');
    await workbench.panel.getByRole('status').getByText('4000 ms late').waitFor();
  });

  test('the lens on a click listener traces that click', async () => {
    await workbench.open('tea-room.js');
    await workbench.traceByLens('Trace a click on #ring');
    await shown('Console', 'bell answered');
  });

  test('a trace that does not end can be stopped', async () => {
    await workbench.open('endless.js');
    await workbench.command('runswhen: Run with trace');
    const stop = workbench.page.locator('.editor-actions').getByRole('button', { name: 'Stop the trace' });
    await stop.click();
    await stop.waitFor({ state: 'detached' });
    assert.equal(await workbench.page.locator('.tab', { hasText: 'Trace of' }).count(), 0);
  });

  test('the outcomes of a race can be compared', async () => {
    await workbench.open('node-phases.js');
    await workbench.command('runswhen: Explore every order');
    await shown('Outcomes', 'Outcome 2');
  });

  test('the predicted order opens beside the file', async () => {
    await workbench.open('chunked-work.js');
    await workbench.command('runswhen: Show the predicted order');
    const report = workbench.page.locator('.editor-group-container').nth(1);
    await report.locator('.view-line', { hasText: /counting\s3000\srows/ }).waitFor();
  });

  test('the status bar switches the host', async () => {
    await workbench.open('unknown-callee.js');
    await workbench.hostStatus.getByText('Node').click();
    await workbench.page.locator('.quick-input-list').getByText('Browser', { exact: true }).click();
    await workbench.hostStatus.getByText('Browser').waitFor();
  });

  test('the key traces an untitled buffer', async () => {
    await workbench.closeAll();
    await workbench.command('File: New Untitled Text File');
    await workbench.editor.click();
    await workbench.page.keyboard.insertText('console.log(6 * 7);');
    await workbench.command('Change Language Mode');
    await workbench.page.locator('.quick-input-box input[placeholder*="Language"]').fill('javascript');
    await workbench.page.locator('.quick-input-list').getByText('JavaScript', { exact: true }).first().click();
    await workbench.hostStatus.waitFor();
    await workbench.editor.click();
    await workbench.page.keyboard.press('Control+Alt+R');
    await shown('Console', '42');
  });
});

describe('an untrusted workspace', () => {
  useWorkbench({ trusted: false });

  test('analysis works, and tracing is off', async () => {
    await workbench.open('zero-delay.js');
    await workbench.page.locator('.statusbar').getByText('Restricted Mode').waitFor();
    await workbench.hover(/setTimeout/, 'setTimeout', 'runs after sync code');
    assert.equal(await workbench.lens('Run with trace').count(), 0);

    await workbench.page.keyboard.press('F1');
    await workbench.page.locator('.quick-input-box input').fill('>runswhen: ');
    const commands = workbench.page.locator('.quick-input-list');
    await commands.getByText('Show the predicted order').waitFor();
    assert.equal(await commands.getByText('Run with trace').count(), 0);
  });
});
