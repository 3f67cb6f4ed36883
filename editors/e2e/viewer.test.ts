// What the viewer shows, in each browser. The tests that need Chromium's emulation are in html.test.ts.

import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { after, afterEach, before, describe, test } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import { BROWSERS, type Size, type Tab } from './browsers.ts';
import { emptyDirectory, eventually, root, run, unpackArchive } from './support.ts';

const DESKTOP = { width: 1280, height: 900 };
const PHONE = { width: 360, height: 640 };

const binary = join(unpackArchive(), 'runswhen');
const stories = join(root, 'trace/story/testdata');
const story = (name: string) => ({ [name]: readFileSync(join(stories, name), 'utf8') });

/** Gives the function that gives a page's URL. The page is made once, when a test first needs it. */
function page(files: Record<string, string>, args: string[], status = 0): () => string {
  let url: string | undefined;
  return () => {
    if (url) return url;
    const cwd = emptyDirectory();
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), text);
    }
    writeFileSync(join(cwd, 'page.html'), run(binary, [...args, '--format=html'], { cwd, status }));
    url = pathToFileURL(join(cwd, 'page.html')).href;
    return url;
  };
}

function traced(files: Record<string, string>, flags: string[] = [], status = 0) {
  return page(files, ['trace', Object.keys(files)[0] ?? '', '--timeout=100s', ...flags], status);
}

const requests = (...given: string[]) => given.map((request) => `--request=GET ${request}`);
const pages = {
  await: traced(story('await.cjs')),
  returns: traced(story('returns.cjs'), [], 1),
  cancel: traced(story('cancel.cjs')),
  server: traced(story('server.cjs'), requests('/a@10', '/b@20', '/c@30', '/file@40', '/file@50', '/file@60')),
  reads: traced(
    { 'reads.js': "for (const name of 'abcd') require('fs').readFile(__filename, () => console.log(name));" },
    ['--explore'],
  ),
  status: traced(
    {
      'status.js': `for (let i = 0; i < 20; i++) console.log('same', i);
        setTimeout(() => { process.exitCode = 0; });
        setImmediate(() => { process.exitCode = 3; });`,
    },
    ['--explore'],
    3,
  ),
  results: traced(
    {
      'first.mjs': `import { stat } from 'node:fs';
        export const first = () => new Promise((resolve) => {
          for (const name of 'ab') stat('.', () => resolve(name));
        });`,
    },
    ['--explore', '--call=first()'],
  ),
  modules: traced({
    'main.mjs': "import './db/index.js';\nimport './api/index.js';",
    'package.json': '{ "type": "module" }',
    'db/index.js': "console.log('db');",
    'api/index.js': "console.log('api');",
  }),
  timers: traced({ 'timers.js': "for (let i = 0; i < 20000; i++) setTimeout(() => console.log('n' + i), i % 500);" }),
  // The virtual clock stops it, so that a busy machine makes no difference.
  runaway: traced(
    { 'runaway.js': 'let n = 0; setInterval(() => { do console.log(n); while (++n % 100); }, 4000);' },
    [],
    124,
  ),
  recording: page({}, ['view', join(stories, 'saved/recording.json')]),
  released: page({}, ['view', join(stories, 'saved/await-0.1.json')]),
};

/** The viewer as an editor mounts it, on the server's story. It lists what it asks of the editor in the title. */
function panel(): string {
  const directory = emptyDirectory();
  const json = /id="story">(.*?)<\/script>/s.exec(readFileSync(new URL(pages.server()), 'utf8'))?.[1];
  const contents = `import { mount } from './viewer.ts';
    const asked = (...args) => { document.title = JSON.stringify(args); };
    const replayer = { inputs: [], routes: ['POST /users/:id'], request: asked };
    mount(${json}, { replayer, startMs: 25 }).showStale('The text has changed.', () => asked('again'));`;
  const stdin = { contents, resolveDir: join(root, 'trace/viewer/src') };
  buildSync({ stdin, bundle: true, outfile: join(directory, 'panel.js') });
  const html =
    '<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="panel.css"><body><script src="panel.js"></script>';
  writeFileSync(join(directory, 'panel.html'), html);
  return pathToFileURL(join(directory, 'panel.html')).href;
}

for (const [browser, launch] of Object.entries(BROWSERS)) {
  describe(browser, () => {
    let tab: Tab;
    before(async () => {
      tab = await launch();
    });
    after(() => tab.close());
    afterEach(() => assert.deepEqual(tab.problems.splice(0), []));

    async function inPage<Args extends unknown[], Result>(act: (...args: Args) => Result, ...args: Args) {
      const json = await tab.evaluate(`JSON.stringify((${act})(...${JSON.stringify(args)}) ?? null)`);
      return JSON.parse(json) as Result;
    }
    async function open(url: string, size: Size = DESKTOP): Promise<void> {
      await tab.open('about:blank', size);
      await tab.open(url, size);
      await eventually(async () => assert.ok((await texts('.tick')).length > 0));
    }
    const texts = (selector: string) =>
      inPage(
        (all) =>
          // biome-ignore lint/performance/useDomNodeTextContent: only the layout puts spaces between a card's parts
          [...document.querySelectorAll<HTMLElement>(all)].map((each) => each.innerText.replace(/\s+/g, ' ').trim()),
        selector,
      );
    const text = async (selector: string) => (await texts(selector)).join(' | ');
    const region = (name: string, within = '.card') => text(`[aria-label="${name}"] ${within}`);
    const sentence = () => text('[role=status]');

    async function click(selector: string, having = ''): Promise<void> {
      const middle = (all: string, part: string) => {
        const element = [...document.querySelectorAll(all)].find((each) => each.textContent?.includes(part));
        if (!element) throw new Error(`there is no ${all} with ${part}`);
        element.scrollIntoView({ block: 'center' });
        const box = element.getBoundingClientRect();
        return [box.x + box.width / 2, box.y + box.height / 2] as const;
      };
      await tab.click(...(await inPage(middle, selector, having)));
    }
    async function type(characters: string): Promise<void> {
      for (const character of characters) await tab.press(character);
    }
    async function stepUntil(said: RegExp): Promise<void> {
      while (!said.test(await sentence())) {
        const before = await text('.position');
        await tab.press('ArrowRight');
        assert.notEqual(await text('.position'), before, `no step says ${said}`);
      }
    }

    for (const name of ['await', 'released'] as const) {
      test(`a paused function has a pane, and its caller keeps its own line (${name})`, async () => {
        await open(pages[name]());
        await stepUntil(/async1 pauses/);
        assert.equal(await region('Call stack'), '(top level) await.cjs:11 | script task');
        assert.equal(await region('Paused functions'), 'async1 line 3, waits for async2()');
        await click('.place-paused .link');
        assert.match(await text('.source [aria-current]'), /await async2/);
      });
    }

    test("after a return the variables are the caller's, and a throw is no return", async () => {
      await open(pages.returns());
      await stepUntil(/pour ends/);
      assert.match(await region('Variables', ':is(.head, .body)'), /of \(top level\) \| cups 1 tray .* "green"$/);
      await stepUntil(/Next is line 12/);
      assert.match(await sentence(), /Error\(`\$\{mess\} spilt`\);$/);
      await stepUntil(/An exception throws spill off the stack/);
    });

    test('a timer that will be cancelled keeps its place in the queue', async () => {
      await open(pages.cancel());
      await stepUntil(/c joins the task queue/);
      assert.equal(await region('Task queue', '.name'), 'a | b | c');
    });

    test('a server shows its diagnosis, every wait with its causes, and its responses', async () => {
      await open(pages.server());
      const waits = await inPage(() =>
        [...document.querySelectorAll<HTMLElement>('.bar.wait')].map((bar) => bar.title),
      );
      assert.equal(waits.filter((wait) => /^GET \S+ waited/.test(wait)).length, 5);
      assert.match(waits.find((wait) => wait.startsWith('GET /file waited')) ?? '', /GET \/b .*GET \/c .*GET \/a /);
      await click('.findings .link', 'stall');
      assert.match(await sentence(), /The loop on line 2 for GET \/\w keeps the stack busy/);
      await click('.answers .link', 'GET /file');
      assert.match(await region('Call stack'), /GET \/file › handle microtask$/);
    });

    test('outcomes that have no card are counted, and the chosen one survives a reload', async () => {
      await open(pages.reads());
      assert.match(await text('.outcomes h2'), /^12 of 24 outcomes/);
      await click('.outcome', 'Outcome 2');
      await stepUntil(/prints/);
      const shown = () => text('[role=status], .position, .outcome[aria-pressed=true] b');
      const [before, step] = [await shown(), /step (\d+)/.exec(await text('.position'))?.[1]];
      await eventually(async () => assert.equal(await inPage(() => location.hash), `#outcome=2&step=${step}`));
      await tab.reload();
      assert.equal(await shown(), before);
    });

    test('outcomes that differ only in their status show that', async () => {
      await open(pages.status());
      assert.deepEqual((await texts('.outcome .printed')).sort(), ['exit status 0', 'exit status 3']);
    });

    test('outcomes that differ only in what a call came to show that', async () => {
      await open(pages.results());
      assert.match((await texts('.outcome mark')).sort().join(), /resolved to 'a',.*resolved to 'b'$/);
      assert.match(await region('Results', 'li'), /^first\(\) resolved to/);
    });

    test('the title is the entry, and two files of one name are told apart', async () => {
      await open(pages.modules());
      assert.match(await text('h1'), /^main\.mjs/);
      await stepUntil(/prints db/);
      assert.match(await region('Call stack'), /db\/index\.js:1/);
      await inPage(() => document.querySelector<HTMLElement>('[aria-label=File]')?.focus());
      await type('api');
      await eventually(async () => assert.match(await text('.source .line'), /'api'/));
    });

    test('every line of a long console can be scrolled to and found, and a chain stays open', async () => {
      await open(pages.timers());
      await eventually(async () => {
        await inPage(() => document.querySelector('.console .lines')?.scrollTo(0, 1e7));
        assert.equal((await texts('.console .text')).at(-1), 'n19999');
      });
      assert.ok((await inPage(() => document.querySelectorAll('*').length)) < 10_000);

      await type('/n1500');
      assert.equal(await text('.console .count'), '11 of 20,000');
      await tab.press('Enter');
      assert.match(await sentence(), /prints n1500\.$/);
      await click('.chain .link', 'setTimeout');
      assert.match(await sentence(), /starts a timer/);
      assert.match(await text('.chain'), /printed in setTimeout.*scheduled by script/);
      await tab.press('Escape');
      assert.equal(await text('.chain'), '');
    });

    test('what a long run lacks is marked, and never called empty', async () => {
      await open(pages.timers());
      assert.match(await text('.bar.gap'), /left out|not recorded/);
      await tab.press('End');
      assert.deepEqual(new Set(await texts('.machine .body, .variables .body')), new Set(['not recorded']));
    });

    test('a runaway has a small page', async () => {
      assert.ok(statSync(fileURLToPath(pages.runaway())).size < 3 << 20);
      await open(pages.runaway());
      await tab.press('End');
      assert.match(await sentence(), /^Stopped/);
    });

    test('on a phone the buttons, the sentence and the line stay together, and no number is cut', async () => {
      await open(pages.server(), PHONE);
      await stepUntil(/where it must wait/);
      await inPage(() => scrollTo(0, 1e5));
      const faults = await inPage(() => {
        const all = (selector: string) => [...document.querySelectorAll<HTMLElement>(selector)];
        const unseen = all('.controls, .sentence, .current-line').filter((each) => {
          const { top, bottom, height } = each.getBoundingClientRect();
          return top < 0 || bottom > innerHeight / 2 || height === 0;
        });
        const cut = all('.bar, .tick, .badge, .clock, .position, .time, .card').filter((each) => {
          const isCut = each.scrollWidth > each.clientWidth + 1 || each.getBoundingClientRect().right > innerWidth;
          return /\d/.test(each.textContent) && isCut;
        });
        const isWide = document.documentElement.scrollWidth > innerWidth;
        return [...unseen, ...cut].map((each) => each.outerHTML).concat(isWide ? 'the page is too wide' : []);
      });
      assert.deepEqual(faults, []);
      assert.match(await text('.current-line'), /^2 function burn/);
    });

    test('a recording has stalls with stacks, requests and chains, and no pane for what it lacks', async () => {
      await open(pages.recording());
      const panes = () => texts('.pane:not([hidden]) h2');
      assert.deepEqual(await panes(), ['Who queued it', 'Source', 'Requests', 'Console']);
      await click('.bar.blocked');
      assert.match(await region('Call stack'), /total main\.js:4 \| report main\.js:7 \| handle main\.js:11/);
      assert.match(await region('Who queued it', 'li'), /running GET \/report › handle.*scheduled by GET \/report/);

      const ticks = await text('.tick');
      await click('.groups .entry', 'GET /health');
      assert.match(await sentence(), /^GET \/health runs/);
      assert.notEqual(await text('.tick'), ticks);
      await tab.press('0');
      assert.equal(await text('.tick'), ticks);
    });

    test("an editor's panel sends any request, and offers to run again", async () => {
      await open(panel());
      const asked = async () => JSON.parse(await inPage(() => document.title));
      await click('.route');
      await type('7');
      await tab.press('Tab');
      await type('{}');
      await tab.press('Enter');
      assert.deepEqual(await asked(), [{ method: 'POST', path: '/users/7', body: '{}' }, 25]);
      assert.match(await text('[role=alert]'), /^The text has changed\./);
      await click('[role=alert] button');
      assert.deepEqual(await asked(), ['again']);
    });
  });
}
