const cleared = setTimeout(() => console.log('cleared by number'), 10);
clearTimeout(+cleared);
clearInterval(setTimeout(() => console.log('cleared by the other function'), 10));
let runs = 0;
const timer = setTimeout(function () {
  console.log(++runs, this === timer, timer._destroyed);
  if (runs === 1) this.refresh();
}, 10);
setTimeout(() => console.log(timer._destroyed, typeof timer, timer.constructor.name), 120);
try {
  setTimeout('code', 1);
} catch (error) {
  console.log(error.code);
}
