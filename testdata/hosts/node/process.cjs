const fs = require('node:fs');

function attempt(run) {
  try {
    console.log(run());
  } catch (error) {
    console.log(error.code);
  }
}

process.chdir(__dirname);
process.chdir('support');
console.log(process.cwd() === `${__dirname}/support`, fs.existsSync('../process.cjs'), typeof navigator.userAgent);
attempt(() => process.chdir('nowhere'));
attempt(() => process.chdir(__filename));
attempt(() => require('node:nothing'));
attempt(() => require('node:crypto').hash('ripemd160', 'a'));
process.env.PORT = 80;
console.log([process.env.PORT], Promise, fs.readFile);

const { write } = process.stdout;
process.stdout.write = (text) => write.call(process.stdout, `> ${text}`);
console.log('captured');
process.stdout.write = write;
console.log('released');

for (const timer of [setTimeout(attempt, 10, () => 'timer'), setImmediate(() => {})]) {
  console.log(require('node:util').inspect(timer, { depth: 0 }).replace(/\d+/g, 'N'));
}
new Promise((resolve) => console.log(resolve.length));
