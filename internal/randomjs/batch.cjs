// Runs the programs named on the command line one after another, and prints a JSON list of their outputs.
// Each starts from beforeExit, when the one before has nothing left to do and the queues are as at start-up.
const { format } = require('node:util');

const names = process.argv.slice(2);
const outputs = [];

console.log = (...values) => {
  outputs[outputs.length - 1] += `${format(...values)}\n`;
};

function runNext() {
  process.removeAllListeners('unhandledRejection');
  const name = names.shift();
  if (name === undefined) return void process.stdout.write(JSON.stringify(outputs));
  outputs.push('');
  // beforeExit fires again only if the loop has had something to do.
  process.once('beforeExit', runNext);
  setImmediate(() => {});
  if (name.endsWith('.mjs')) import(`./${name}`);
  else require(`./${name}`);
}

process.removeAllListeners('warning');
process.once('beforeExit', runNext);
