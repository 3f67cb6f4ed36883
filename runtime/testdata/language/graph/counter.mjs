console.log('a sibling does not wait');
export let count = 0;
export function increment() {
  count++;
}
export default function () {}
