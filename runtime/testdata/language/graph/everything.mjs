import { count } from './counter.mjs';

export * from './counter.mjs';
export * as nested from './even.mjs';
export { isOdd } from './odd.mjs';
export { count as renamed };
