import readline from 'node:readline';
import { createInterface } from 'node:readline/promises';
import { PassThrough, Readable } from 'node:stream';

const lines = readline.createInterface({ input: Readable.from(['a\r', '\nb\n\nc', 'd']), crlfDelay: Infinity });
lines.on('line', (line) => console.log([line]));
await new Promise((resolve) => lines.on('close', resolve));

const input = new PassThrough();
const dialogue = createInterface({ input, output: process.stdout });
setTimeout(() => input.write('Ada\n'), 1);
console.log(await dialogue.question('Name? '));
dialogue.close();
await dialogue.question('Again? ').catch((error) => console.log(error.code));
