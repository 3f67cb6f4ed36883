import './graph/slow.mjs';
import './graph/after-slow.mjs';
import anonymous, { count, increment as bump } from './graph/counter.mjs';
import * as everything from './graph/everything.mjs';
import { isEven } from './graph/even.mjs';
import legacy, { named } from './files/legacy.cjs';
import settings from './files/settings.json' with { type: 'json' };
import { createRequire } from 'node:module';
import { spawn } from 'node:child_process';

bump();
console.log(count, { count }.count, everything.count, everything.renamed, anonymous.name, this, isEven(4));
console.log(Object.keys(everything).join(), everything[Symbol.toStringTag], everything.nested.isEven === isEven);
console.log(legacy.named === named, settings.port, typeof spawn, typeof require);
console.log(import.meta.url.endsWith('/modules.mjs'), import.meta.main, createRequire(import.meta.url)('./files/legacy.cjs') === legacy);

const failure = (specifier) => import(specifier).catch((error) => console.log(error.code ?? error.message));
await failure('./graph/absent.mjs');
await failure('./graph/wrong-name.mjs');
await failure('./graph/throws.mjs');
await failure('./graph/throws.mjs');
console.log((await import('./graph/counter.mjs')).count);
console.log((await import('data:text/javascript,export default 6*7')).default);
