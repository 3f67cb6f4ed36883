function recurse() {
  recurse();
}
setTimeout(() => console.log('timer'));
try {
  recurse();
} catch (e) {
  console.log(e.name, e.message);
}
console.log('after');
