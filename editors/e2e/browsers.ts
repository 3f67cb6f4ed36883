// One small interface to Chromium and Firefox, so that a test of the viewer is written once.
// Playwright drives only its own build of Firefox, so the stock one is driven by WebDriver BiDi.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { emptyDirectory, findOnPath, launchChromium, PATIENCE_MS } from './support.ts';

export interface Size {
  width: number;
  height: number;
}

export interface Tab {
  /** Errors in the page, and whatever it logged. */
  problems: string[];
  open(url: string, size: Size): Promise<void>;
  reload(): Promise<void>;
  /** Gives the value of an expression, which must be a string. */
  evaluate(expression: string): Promise<string>;
  /** Presses a character, or a key such as "ArrowRight". */
  press(key: string): Promise<void>;
  click(x: number, y: number): Promise<void>;
  close(): Promise<void>;
}

async function chromium(): Promise<Tab> {
  const browser = await launchChromium();
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  const problems: string[] = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => problems.push(message.text()));
  return {
    problems,
    async open(url, size) {
      await page.setViewportSize(size);
      await page.goto(url);
    },
    reload: async () => void (await page.reload()),
    evaluate: (expression) => page.evaluate(expression),
    press: (key) => page.keyboard.press(key),
    click: (x, y) => page.mouse.click(x, y),
    close: () => browser.close(),
  };
}

/** WebDriver's code points for the keys that are no characters. */
const KEYS: Record<string, string> = {
  Tab: '\uE004',
  Enter: '\uE007',
  Escape: '\uE00C',
  End: '\uE010',
  Home: '\uE011',
  ArrowLeft: '\uE012',
  ArrowUp: '\uE013',
  ArrowRight: '\uE014',
  ArrowDown: '\uE015',
};

/** Starts Firefox with an empty profile, and gives it with the address on which it takes commands. */
async function startFirefox() {
  const profile = emptyDirectory();
  // Without names, it reaches none of its maker's services.
  writeFileSync(join(profile, 'user.js'), 'user_pref("network.dns.disabled", true);\n');
  const args = ['--headless', '--no-remote', '--profile', profile, '--remote-debugging-port=0'];
  const env = { ...process.env, HOME: profile };
  const child = spawn(findOnPath('firefox'), args, { env, stdio: ['ignore', 'ignore', 'pipe'], detached: true });
  // The program on PATH may be a script that starts the real one, so its whole group is ended.
  const kill = () => child.pid && child.exitCode === null && child.signalCode === null && process.kill(-child.pid);
  process.on('exit', kill);
  const said: string[] = [];
  for await (const line of createInterface({ input: child.stderr, signal: AbortSignal.timeout(PATIENCE_MS) })) {
    const address = /WebDriver BiDi listening on (\S+)/.exec(line)?.[1];
    if (address) return { child, address };
    said.push(line);
  }
  kill();
  throw new Error(`Firefox did not start:\n${said.join('\n')}`);
}

async function firefox(): Promise<Tab> {
  const { child, address } = await startFirefox();
  child.stderr.resume();
  const socket = new WebSocket(`${address}/session`);
  await once(socket, 'open');

  const problems: string[] = [];
  const replies = new EventTarget();
  socket.addEventListener('message', ({ data }) => {
    const message = JSON.parse(data);
    if (message.method === 'log.entryAdded') problems.push(message.params.text);
    else replies.dispatchEvent(new CustomEvent(String(message.id), { detail: message }));
  });
  let lastId = 0;
  async function send(method: string, params: object) {
    const id = ++lastId;
    socket.send(JSON.stringify({ id, method, params }));
    const [{ detail: reply }] = await once(replies, String(id), { signal: AbortSignal.timeout(PATIENCE_MS) });
    if (reply.type === 'error') throw new Error(`${method}: ${reply.message}`);
    return reply.result;
  }

  await send('session.new', { capabilities: {} });
  await send('session.subscribe', { events: ['log.entryAdded'] });
  const { context } = await send('browsingContext.create', { type: 'tab' });
  const perform = (type: string, actions: object[]) =>
    send('input.performActions', { context, actions: [{ type, id: type, actions }] });
  return {
    problems,
    async open(url, viewport) {
      await send('browsingContext.setViewport', { context, viewport });
      await send('browsingContext.navigate', { context, url, wait: 'complete' });
    },
    reload: () => send('browsingContext.reload', { context, wait: 'complete' }),
    async evaluate(expression) {
      const outcome = await send('script.evaluate', { expression, target: { context }, awaitPromise: true });
      if (outcome.type === 'exception') throw new Error(outcome.exceptionDetails.text);
      return outcome.result.value;
    },
    press: (key) =>
      perform(
        'key',
        ['keyDown', 'keyUp'].map((type) => ({ type, value: KEYS[key] ?? key })),
      ),
    click: (x, y) =>
      perform('pointer', [
        { type: 'pointerMove', x: Math.round(x), y: Math.round(y) },
        { type: 'pointerDown', button: 0 },
        { type: 'pointerUp', button: 0 },
      ]),
    async close() {
      const exited = once(child, 'exit');
      await send('browser.close', {});
      await exited;
    },
  };
}

export const BROWSERS = { Chromium: chromium, Firefox: firefox };
