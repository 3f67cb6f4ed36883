#!/usr/bin/env node
'use strict';

const { spawn } = require('node:child_process');
const { constants } = require('node:os');

const COULD_NOT_RUN = 2;

function fail(message) {
  console.error(`runswhen: ${message}`);
  process.exit(COULD_NOT_RUN);
}

function findBinary() {
  const platformPackage = `@runswhen/${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${platformPackage}/runswhen${process.platform === 'win32' ? '.exe' : ''}`);
  } catch {
    return fail(`${platformPackage}, which holds the binary, is not installed. Install it beside this package.`);
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: 'inherit' });
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () => child.kill(signal));
}
child.on('error', (error) => fail(error.message));
child.on('exit', (status, signal) => process.exit(status ?? 128 + constants.signals[signal]));
