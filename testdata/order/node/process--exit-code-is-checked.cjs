for (const code of ['soon', 1.5, {}, '3', null, 258]) {
  try {
    process.exitCode = code;
    console.log(process.exitCode);
  } catch (error) {
    console.log(error.code, error.message);
  }
}
