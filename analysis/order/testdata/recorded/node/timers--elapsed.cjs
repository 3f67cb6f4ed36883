const start = Date.now();
console.log('start');
setTimeout(() => {
  const elapsed = Date.now() - start;
  console.log(elapsed >= 90 ? 'waited' : 'early');
  if (elapsed < 1000) console.log('soon enough');
  console.log('about', Math.round(elapsed / 100) * 100);
}, 100);
