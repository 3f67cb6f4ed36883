// What the end-to-end tests share. They test the packages that `go run ./packaging` wrote to dist/.

import { execFileSync, type SpawnSyncOptions, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Browser, chromium } from 'playwright-core';

/** How long any one wait may take. It is only ever reached by a failure, so it is generous. */
export const PATIENCE_MS = 120_000;

export const root = join(import.meta.dirname, '../..');
export const target = `${process.platform}-${process.arch}`;

/** The environment of an editor. With this variable, a `node --test` that it records would take itself for part of this run. */
export const editorEnv = { ...process.env, NODE_TEST_CONTEXT: undefined };

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'runswhen-e2e-')));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

export function emptyDirectory(): string {
  return mkdtempSync(join(scratch, 'dir-'));
}

/** A copy of the examples, outside the checkout. */
export function project(): string {
  const directory = join(emptyDirectory(), 'examples');
  cpSync(join(root, 'examples'), directory, { recursive: true });
  return directory;
}

export function builtPackage(name: RegExp): string {
  const dist = join(root, 'dist');
  const found = existsSync(dist) && readdirSync(dist).find((file) => name.test(file));
  if (!found) throw new Error(`dist/ has nothing like ${name}: run \`go run ./packaging\` first`);
  return join(dist, found);
}

/** Unpacks this platform's archive, and returns the directory that has the binary. */
export function unpackArchive(): string {
  const arch = process.arch === 'x64' ? 'amd64' : process.arch;
  const directory = emptyDirectory();
  execFileSync('tar', ['-xzf', builtPackage(new RegExp(`_${process.platform}_${arch}\\.tar\\.gz$`)), '-C', directory]);
  return directory;
}

export function findOnPath(program: string): string {
  const candidates = (process.env.PATH ?? '').split(delimiter).map((directory) => join(directory, program));
  const found = candidates.find((path) => existsSync(path));
  if (!found) throw new Error(`${program} is not on PATH`);
  return found;
}

/** Runs a program, and returns its standard output. Any other status than the expected one is an error. */
export function run(program: string, args: string[], options: SpawnSyncOptions & { status?: number } = {}): string {
  const result = spawnSync(program, args, { maxBuffer: 1 << 28, ...options, encoding: 'utf8' });
  if (result.status !== (options.status ?? 0)) {
    const outcome = result.error ?? `status ${result.status}`;
    throw new Error(`${program} ${args.join(' ')}: ${outcome}\n${result.stdout}${result.stderr}`);
  }
  return result.stdout;
}

export function launchChromium(): Promise<Browser> {
  return chromium.launch({ executablePath: findOnPath('chromium'), timeout: PATIENCE_MS });
}

/** Repeats `attempt` until it no longer throws. */
export async function eventually<T>(attempt: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(200);
    }
  }
}
