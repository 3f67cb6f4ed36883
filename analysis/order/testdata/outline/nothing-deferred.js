function greet(name) {
  console.log('hello', name);
}
greet('you');

/* expected
*/
