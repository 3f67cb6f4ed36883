import assert from 'node:assert/strict';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { editorEnv, emptyDirectory, PATIENCE_MS, project, root, run, unpackArchive } from './support.ts';

test('the plugin works in headless Neovim', () => {
  const plugin = join(root, 'editors/nvim');
  const env = {
    ...editorEnv,
    PATH: unpackArchive() + delimiter + process.env.PATH,
    XDG_STATE_HOME: emptyDirectory(),
    XDG_CACHE_HOME: emptyDirectory(),
  };
  const args = ['--headless', '--clean', '--cmd', `set runtimepath^=${plugin}`, '-l', join(plugin, 'test/run.lua')];
  assert.match(run('nvim', args, { cwd: project(), env, timeout: 10 * PATIENCE_MS }), /all passed/);
});
