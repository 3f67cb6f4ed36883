async function brew() {
  return Promise.resolve('tea');
}
brew().then(function serve() {});

// want: The `resolve with a promise` job joins the microtask queue.
// want: A promise was resolved with another, and this extra microtask
// want: `serve` runs
