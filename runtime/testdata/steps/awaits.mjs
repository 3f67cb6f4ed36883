async function fetchTwice(tries) {
  try {
    await Promise.reject('busy');
  } catch (reason) {
    tries++;
  }
  return tries;
}

clearTimeout(setTimeout(() => {}, 10));
const tries = await fetchTwice(1);
tries.save();
