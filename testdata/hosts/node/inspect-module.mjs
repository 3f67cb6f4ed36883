import * as own from './inspect-module.mjs';

export const count = 1;
export default function main() {}
console.log(own, { a: { b: { own } } });
