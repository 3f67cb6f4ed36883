const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const directory = fs.mkdtempSync(path.join(os.tmpdir(), 'trace-'));
const at = (name) => path.join(directory, name);
function attempt(fn) {
  try {
    console.log(fn());
  } catch (error) {
    console.log(error.code, error.errno, error.syscall, error.message.replaceAll(directory, ''));
  }
}

console.log(fs.readFileSync('files/nested/config.json'), fs.readFileSync(new URL(`file://${__dirname}/files/lines.txt`), 'utf8'));
console.log(fs.readdirSync('files', { recursive: true }), fs.globSync('files/**/*.json'), fs.statSync('files/lines.txt').size);
console.log(fs.readdirSync('files', { withFileTypes: true }).map((entry) => [entry.name, entry.parentPath, entry.isDirectory()]));
console.log(fs.mkdirSync(at('a/b'), { recursive: true }) === at('a'), fs.mkdirSync(at('a/b'), { recursive: true }));
fs.writeFileSync(at('a/note'), 'one');
fs.appendFileSync(at('a/note'), '2074776f', 'hex');
fs.symlinkSync('a/note', at('link'));
fs.linkSync(at('a/note'), at('hard'));
fs.cpSync(at('a'), at('copy'), { recursive: true });
fs.truncateSync(at('link'), 5);
fs.utimesSync(at('hard'), 1, new Date(2000));
fs.chmodSync(at('hard'), '600');
const status = fs.statSync(at('link'));
console.log(status.size, status.nlink, status.mode.toString(8), status.mtime, fs.lstatSync(at('link')).isSymbolicLink(), fs.readlinkSync(at('link')));
console.log(fs.readFileSync(at('copy/note'), 'utf8'), fs.existsSync(at('none')), fs.statSync(at('none'), { throwIfNoEntry: false }));

const fd = fs.openSync(at('descriptor'), 'w+');
const buffer = Buffer.alloc(6, '.');
console.log(fs.writeSync(fd, 'abcdef'), fs.writeSync(fd, Buffer.from('XYZ'), 1, 2, 8), fs.writevSync(fd, [Buffer.from('g')]));
console.log(fs.readSync(fd, buffer, 1, 3, 0), fs.readSync(fd, buffer, { offset: 4 }), buffer, fs.fstatSync(fd, { bigint: true }).size);
fs.closeSync(fd);
fs.writeSync(1, 'straight to the descriptor\n');

for (const misuse of [
  () => fs.readFileSync('/no/such/file'), () => fs.readFileSync(at('a')), () => fs.readFileSync(at('a/note/x')), () => fs.readFileSync(''),
  () => fs.writeFileSync(at('none/x'), ''), () => fs.writeFileSync(at('a'), ''), () => fs.writeFileSync(at('hard'), '', { flag: 'wx' }),
  () => fs.mkdirSync(at('a')), () => fs.rmdirSync(at('a')), () => fs.unlinkSync(at('a')), () => fs.readdirSync(at('hard')),
  () => fs.renameSync(at('none'), at('x')), () => fs.renameSync(at('a'), at('a/b/c')), () => fs.renameSync(at('a'), at('copy')),
  () => fs.copyFileSync(at('hard'), at('link'), fs.constants.COPYFILE_EXCL), () => fs.accessSync(at('none')), () => fs.statSync(at('none')),
  () => fs.rmSync(at('none')), () => fs.rmSync(at('none'), { force: true }), () => fs.readlinkSync(at('hard')), () => fs.closeSync(fd),
  () => fs.writeSync(fs.openSync(at('hard')), 'x'), () => fs.readFileSync(), () => fs.readFileSync('a\0'), () => fs.writeFileSync(at('x'), 5),
  () => fs.readFileSync('x', 'klingon'), () => fs.openSync('x', 'q'), () => fs.readFile('x'), () => fs.readSync(0, buffer, 0, 99),
]) {
  attempt(misuse);
}
fs.rmSync(directory, { recursive: true });
console.log(fs.existsSync(directory));
