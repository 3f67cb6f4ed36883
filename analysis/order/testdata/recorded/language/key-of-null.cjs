// A member of null fails before its key is turned into a string.
const key = { toString: () => console.log('key') };
try { null[key] += 1; } catch (error) { console.log(error.name); }
