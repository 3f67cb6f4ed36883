const date = new Date(Date.UTC(2024, 2, 9, 15, 4, 5, 60));
console.log(String(date), '|', date.toLocaleString(), '|', date.toLocaleDateString(), '|', date.toLocaleTimeString());
for (const options of [
  { hour12: false },
  { hour: '2-digit', minute: '2-digit' },
  { weekday: 'long', year: 'numeric', month: 'long', day: 'numeric' },
  { month: 'short', day: 'numeric' },
  { year: 'numeric', month: 'long' },
  { dateStyle: 'medium', timeStyle: 'short' },
  { dateStyle: 'full', timeStyle: 'long' },
]) {
  console.log(date.toLocaleString('en-US', options), '|', new Intl.DateTimeFormat('en-US', options).format(date));
}
for (const options of [
  undefined,
  { style: 'currency', currency: 'USD' },
  { style: 'percent' },
  { maximumFractionDigits: 0 },
  { minimumFractionDigits: 2, maximumFractionDigits: 2 },
  { notation: 'compact' },
]) {
  console.log([0, 1.005, -1234.5678, 999999, 1e9, 1e-7, 12345n].map((value) => value.toLocaleString('en-US', options)).join(' '));
}
console.log(['a10', 'a9', 'B1'].sort(new Intl.Collator('en', { numeric: true }).compare).join(), 'é'.localeCompare('E', 'en', { sensitivity: 'base' }));
console.log(new WeakRef(date).deref() === date, Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5));
