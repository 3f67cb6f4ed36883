const controller = new AbortController();
const inner = AbortSignal.any([controller.signal]);
const outer = AbortSignal.any([inner, AbortSignal.timeout(5000)]);
inner.onabort = () => console.log('inner');
outer.onabort = () => console.log('outer');
controller.signal.onabort = (event) => console.log('own', outer.aborted, event.isTrusted, event.target.reason.message);

const target = new EventTarget();
target.addEventListener('ping', () => console.log('ping'), { signal: inner });
target.dispatchEvent(new Event('ping'));
controller.abort();
target.dispatchEvent(new Event('ping'));
console.log(outer.reason instanceof DOMException, outer.reason instanceof Error, outer.reason.code, `${outer.reason}`);

const soon = AbortSignal.timeout(20);
soon.onabort = () => console.log(soon.reason.name, soon.reason.message);
AbortSignal.timeout(300).onabort = () => console.log('the process has gone by then');
setTimeout(() => console.log('last timer'), 80);
