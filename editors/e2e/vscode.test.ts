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
writeFileSync(join(folder, 'flood.js'), 'let n = 0;\nwhile (true) console.log(n++);\n');
writeFileSync(join(folder, 'double.js'), 'export async function double(n) {\n  console.log(2 * n);\n}\n');
writeFileSync(join(folder, 'price.js'), 'exports.price = 3;\n');
writeFileSync(join(folder, 'bill.js'), "console.log('total', require('./price.js').price);\n");
writeFileSync(
  join(folder, 'echo.js'),
  `require('http').createServer((request, response) => {
  if (request.method === 'PUT' && request.url === '/echo') request.pipe(response);
}).listen(80);
`,
);
writeFileSync(
  join(folder, 'slow.test.mjs'),
  `import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

test('sorts', async () => {
  await sleep(1200);
  for (const end = Date.now() + 400; Date.now() < end; );
});
`,
);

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
const notice = (text: string) => workbench.page.locator('.notifications-toasts').getByText(text).first().waitFor();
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
    await notice('Stopped the trace.');
    assert.equal(await workbench.page.locator('.tab', { hasText: 'Trace of' }).count(), 0);
  });

  test('the outcomes of a race can be compared', async () => {
    await workbench.open('node-phases.js');
    await workbench.command('runswhen: Explore every order');
    const number = async () => /#(\d+)/.exec(await workbench.line(/'timer'.*#/).innerText())?.[1];
    const first = Number(await number());
    await workbench.panel.getByRole('region', { name: 'Outcomes' }).getByText('Outcome 2').click();
    await eventually(async () => assert.equal(Number(await number()), first + 1));
  });

  test('a change to an import removes the results, and the panel offers to run again', async () => {
    await workbench.open('bill.js');
    await workbench.traceByLens('Run with trace');
    await workbench.line(/#1\stotal\s3/).waitFor();
    writeFileSync(join(folder, 'price.js'), 'exports.price = 4;\n');
    await workbench.panel.getByText('The text of price.js has changed.').waitFor();
    await workbench.line(/#1\stotal/).waitFor({ state: 'detached' });
    await press('Run again');
    await workbench.line(/#1\stotal\s4/).waitFor();
  });

  test("a server's panel offers its routes, and shows the response", async () => {
    await workbench.open('echo.js');
    await workbench.command('runswhen: Run with trace');
    await press('PUT /echo');
    await workbench.panel.getByLabel('Body', { exact: true }).fill('{"tea":1}');
    await press('Send');
    await workbench.panel.getByText('200 OK, {"tea":1}').first().waitFor();
  });

  test('the lens of an exported function asks for its arguments', async () => {
    await workbench.open('double.js');
    await workbench.clickLens('Trace a call', workbench.page.getByText('Fill in the arguments').first());
    await workbench.page.keyboard.type('21\n');
    await shown('Console', '42');
  });

  test('a program that prints for ever opens its panel', async () => {
    await workbench.open('flood.js');
    await workbench.command('runswhen: Run with trace');
    await shown('Console', /^0$/);
  });

  test("a test's lens shows the command, and then records it", async () => {
    await workbench.open('slow.test.mjs');
    await workbench.lens('Look for races').waitFor();
    assert.equal(await workbench.lens('Run with trace').count(), 0);
    const dialog = workbench.page.locator('.monaco-dialog-box');
    await workbench.clickLens('Record', dialog);
    assert.match(await dialog.innerText(), /node --test .*sorts.* slow\.test\.mjs/);
    await dialog.getByRole('button', { name: 'Run' }).click();
    await workbench.line(/Date\.now.*held\sthe\sloop/).waitFor();
    await workbench.page
      .locator('.statusbar')
      .getByRole('button', { name: /Warnings: 1/ })
      .waitFor();
    await workbench.page.locator('.tab', { hasText: 'Recording of the test “sorts”' }).waitFor();
    await workbench.panel.getByText('held the event loop').first().waitFor();
  });

  test('the predicted order opens beside the file', async () => {
    await workbench.open('chunked-work.js');
    await workbench.command('runswhen: Show the predicted order');
    const report = workbench.page.locator('.editor-group-container').nth(1);
    await report.locator('.view-line', { hasText: /counting\s3000\srows/ }).waitFor();

    await workbench.editor.click();
    await workbench.page.keyboard.press('Control+End');
    await workbench.page.keyboard.insertText("console.log('added');");
    await report.locator('.view-line', { hasText: /Out\sof\sdate/ }).waitFor();
    await workbench.command('File: Save');
    await eventually(async () => {
      await report.locator('.codelens-decoration a', { hasText: 'Predict again' }).click({ timeout: 5000 });
      await report.locator('.view-line', { hasText: 'added' }).waitFor({ timeout: 15_000 });
    });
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
    assert.equal(await commands.getByText('Record on real Node').count(), 0);
  });

  test('the key says why it does not trace', async () => {
    await workbench.open('zero-delay.js');
    await workbench.editor.click();
    await workbench.page.keyboard.press('Control+Alt+R');
    await notice('off in a workspace that is not trusted');
  });
});
