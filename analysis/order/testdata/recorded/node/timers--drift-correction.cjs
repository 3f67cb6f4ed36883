const start = Date.now();
let ticks = 0;
function tick() {
  console.log('tick', ++ticks);
  const delay = start + (ticks + 1) * 200 - Date.now();
  if (ticks < 4) setTimeout(tick, ticks === 2 ? delay : Math.max(0, delay));
}
setTimeout(tick, 200);
setTimeout(() => console.log('between 2 and 3'), 500);
setTimeout(() => console.log('between 3 and 4'), 700);
