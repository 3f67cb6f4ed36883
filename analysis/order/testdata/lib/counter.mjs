export let count = 0;
export const bump = () => count++;
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
console.log('counter loaded');
