import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import type { BrowserContextOptions, Page } from 'playwright-core';
import { launchChromium, PATIENCE_MS, project, run, unpackArchive } from './support.ts';

const binary = join(unpackArchive(), 'runswhen');
const folder = project();
const browser = await launchChromium();
after(() => browser.close());

let page: Page;
/** Errors in the page, and whatever it asked for beside itself. */
let problems: string[];

afterEach(async () => {
  await page.close();
  assert.deepEqual(problems, []);
});

async function open(args: string[], options: BrowserContextOptions = {}): Promise<void> {
  problems = [];
  page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  page.setDefaultTimeout(PATIENCE_MS);
  const file = pathToFileURL(join(folder, 'trace.html'));
  writeFileSync(file, run(binary, ['trace', '--format=html', '--timeout=100s', ...args], { cwd: folder }));
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => problems.push(message.text()));
  page.on('request', (request) => request.url() !== file.href && problems.push(request.url()));
  await page.goto(file.href);
}

async function openProgram(text: string): Promise<void> {
  writeFileSync(join(folder, 'program.js'), text);
  await open(['program.js']);
}

const region = (name: string) => page.getByRole('region', { name, exact: true });
const names = (name: string) => region(name).locator('.card .name').allTextContents();
const sentence = () => page.getByRole('status').innerText();
const stepId = async () => Number(await page.getByRole('slider').getAttribute('aria-valuenow'));

async function stepUntil(text: RegExp): Promise<void> {
  while (!text.test(await sentence())) {
    const before = await stepId();
    await page.keyboard.press('ArrowRight');
    assert.notEqual(await stepId(), before, `no step says ${text}`);
  }
}

test('a job moves from the host to a queue to the stack, by keyboard', async () => {
  await open(['zero-delay.js']);
  await stepUntil(/starts a timer/);
  assert.deepEqual(await names('Held by Node'), ['serveDessert']);
  await stepUntil(/joins the task queue/);
  assert.deepEqual([await names('Held by Node'), await names('Task queue')], [[], ['serveDessert']]);
  await stepUntil(/prints dessert/);
  assert.deepEqual((await names('Call stack')).slice(0, 2), ['console.log', 'serveDessert']);
  assert.match(await region('Source').locator('[aria-current]').innerText(), /console\.log\('dessert'\)/);
  assert.equal(await region('Event loop').locator('[aria-current]').innerText(), 'timers');

  await page.keyboard.press('Shift+ArrowLeft');
  assert.match(await sentence(), /serveDessert runs/);
  await page.keyboard.press('Home');
  assert.equal(await stepId(), 1);
});

test('playing reaches the end, and stops', async () => {
  await open(['zero-delay.js']);
  await page.getByLabel('Speed').selectOption('20');
  await page.getByRole('button', { name: 'Play' }).click();
  await page.getByRole('status').getByText('Nothing is left to run').waitFor();
  await page.getByRole('button', { name: 'Play', pressed: false }).waitFor();
});

test('the timeline shows a blocked stretch and a wait, and scrubs into them', async () => {
  await open(['frozen-page/index.html', '--click=#brew-and-stare@100', '--click=#ring@1100']);
  await page.locator('.bar.blocked', { hasText: 'the loop on line 7' }).waitFor();
  await page.locator('.bar.wait', { hasText: 'click #ring waited 4000 ms' }).click();
  assert.equal((await names('Call stack'))[0], 'stareAtKettle');
  assert.match(await region('Task queue').innerText(), /click #ring.*waiting \d+ ms/s);
});

test('an output line leads to its moment, and to the chain that scheduled it', async () => {
  await open(['node-phases.js']);
  await region('Console').getByRole('button', { name: 'immediate after I/O' }).click();
  assert.match(await sentence(), /prints immediate after I\/O/);
  assert.match(await page.locator('.chain').innerText(), /setImmediate.*:11.*readFile.*:9.*setTimeout.*:8.*script/s);
});

test('two names for one object point to one box', async () => {
  await openProgram("const cup = { tea: 'green' };\nconst mug = cup;\nconsole.log('ready');\n");
  await stepUntil(/prints ready/);
  assert.match(await region('Variables').innerText(), /cup\s+→ (#\d+).*mug\s+→ \1/s);
  assert.equal(await region('Variables').locator('.object', { hasText: 'green' }).count(), 1);
});

test('each outcome of a race can be stepped through', async () => {
  await open(['node-phases.js', '--explore']);
  const printed = () => region('Console').locator('.text').allTextContents();
  assert.deepEqual((await printed()).slice(3, 5), ['timer', 'immediate']);
  await page.getByRole('button', { name: 'Outcome 2' }).click();
  assert.deepEqual((await printed()).slice(3, 5), ['immediate', 'timer']);
  await stepUntil(/prints immediate/);
});

test('whatever the program prints stays text', async () => {
  const markup = '</script><!--<img src="missing.png" onerror="console.log(1)"><b>bold</b>';
  await openProgram(`const markup = '${markup}';\nconsole.log(markup);\n`);
  await stepUntil(/prints/);
  assert.equal(await region('Console').locator('.text').innerText(), markup);
  assert.equal(await page.locator('img, .panes b, .sentence b').count(), 0);
});

for (const [reducedMotion, moves] of [
  ['no-preference', true],
  ['reduce', false],
] as const) {
  test(`with ${reducedMotion} for motion, cards ${moves ? 'move' : 'stand still'}`, async () => {
    await open(['zero-delay.js'], { reducedMotion });
    await stepUntil(/joins the task queue/);
    // Steps that follow each other at once are never animated.
    await page.waitForTimeout(300);
    const animations = await page.getByRole('button', { name: 'Next step' }).evaluate((next: HTMLElement) => {
      next.click();
      return document.getAnimations().length;
    });
    assert.equal(animations > 0, moves);
  });
}

test('the dark theme follows the system', async () => {
  await open(['zero-delay.js'], { colorScheme: 'light' });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: 'dark' });
  assert.notEqual(await background(), light);
});

test('the longest run that is recorded keeps the page small', async () => {
  await openProgram('for (let i = 0; i < 20000; i++) setTimeout(() => console.log(i), i % 500);\n');
  const slider = page.getByRole('slider');
  assert.ok(Number(await slider.getAttribute('aria-valuemax')) >= 50_000);
  await slider.click();
  assert.ok((await stepId()) > 1000);
  assert.ok((await page.locator('*').count()) < 10_000);
});
