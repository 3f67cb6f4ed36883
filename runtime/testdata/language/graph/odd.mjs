import { isEven } from './even.mjs';

export const isOdd = (n) => n !== 0 && isEven(n - 1);
console.log('a function exists before its module runs:', isEven(0));
