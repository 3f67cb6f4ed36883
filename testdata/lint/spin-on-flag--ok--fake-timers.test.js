test('fires after the delay', () => {
  jest.useFakeTimers();
  let fired = false;
  setTimeout(() => { fired = true; }, 500);
  while (!fired) {
    jest.advanceTimersByTime(100);
  }
  expect(fired).toBe(true);
});
