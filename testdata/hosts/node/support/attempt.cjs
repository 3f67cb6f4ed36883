// Prints what a function returns, or the error that it throws.
module.exports = function attempt(fn) {
  try {
    console.log(fn());
  } catch (error) {
    console.log(`${error.name} [${error.code}] ${error.message}`);
  }
};
