let turns = 0;
setTimeout(() => console.log('timer'), 2);
(function spin() {
  if (++turns < 6) setImmediate(spin);
  else console.log('immediates');
})();
