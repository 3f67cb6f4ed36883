import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { builtPackage, emptyDirectory, project, root, run, target, unpackArchive } from './support.ts';

const MODULE = 'github.com/runswhen/runswhen';

function assertTracesAndLints(binary: string): void {
  const cwd = project();
  assert.equal(run(binary, ['trace', '--format=console', 'zero-delay.js'], { cwd }), 'starter\nmain course\ndessert\n');
  assert.match(run(binary, ['lint', 'frozen-page'], { cwd, status: 1 }), /busy-wait/);
}

function assertCarriesLicences(directory: string): void {
  assert.match(readFileSync(join(directory, 'LICENSE'), 'utf8'), /^MIT License/);
  assert.match(readFileSync(join(directory, 'THIRD-PARTY-NOTICES.txt'), 'utf8'), /==== github\.com\/dop251\/goja/);
}

test('the archive', () => {
  const directory = unpackArchive();
  assertTracesAndLints(join(directory, 'runswhen'));
  assertCarriesLicences(directory);
  const { version } = JSON.parse(readFileSync(join(root, 'editors/vscode/package.json'), 'utf8'));
  assert.ok(run(join(directory, 'runswhen'), ['--version']).includes(version));
});

test('the npm package, from its tarballs', () => {
  const cwd = emptyDirectory();
  writeFileSync(join(cwd, 'package.json'), '{}');
  const tarballs = [builtPackage(/^runswhen-\d.*\.tgz$/), builtPackage(new RegExp(`^runswhen-${target}-.*\\.tgz$`))];
  run('npm', ['install', '--offline', '--ignore-scripts', ...tarballs], { cwd });
  assertTracesAndLints(join(cwd, 'node_modules/.bin/runswhen'));
  assertCarriesLicences(join(cwd, 'node_modules/@runswhen', target));
});

/** A new repository with the files of this checkout, committed or not. */
function repository(): string {
  const cwd = emptyDirectory();
  const files = run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: root }).split('\0');
  for (const file of files.filter((name) => name && existsSync(join(root, name)))) {
    cpSync(join(root, file), join(cwd, file));
  }
  run('git', ['init', '--initial-branch=main'], { cwd });
  run('git', ['add', '--all'], { cwd });
  run('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '-m', 'test'], { cwd });
  return cwd;
}

test('go install, from a git URL', () => {
  const goEnv = (name: string) => run('go', ['env', name], { cwd: root }).trim();
  const cwd = emptyDirectory();
  const env = {
    ...process.env,
    // Git reads the module's address as the local repository, and may use no other kind of address.
    GIT_ALLOW_PROTOCOL: 'file',
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `url.${pathToFileURL(repository())}.insteadOf`,
    GIT_CONFIG_VALUE_0: `https://${MODULE}`,
    GONOPROXY: MODULE,
    // A module cache of its own keeps this made-up version out of the real one, which serves the dependencies.
    GOMODCACHE: emptyDirectory(),
    GOPROXY: `${pathToFileURL(join(goEnv('GOMODCACHE'), 'cache/download'))},${goEnv('GOPROXY')}`,
    GONOSUMDB: MODULE,
    GOBIN: cwd,
    // With the flags of the packages, most of the compiling is already cached.
    GOFLAGS: `${goEnv('GOFLAGS')} -modcacherw -trimpath`,
    CGO_ENABLED: '0',
  };
  run('go', ['install', `${MODULE}/cmd/runswhen@main`], { cwd, env });
  assertTracesAndLints(join(cwd, 'runswhen'));
});
