import { expect, it, vi } from 'vitest';
it('delivers the payload', () => {
  vi.useFakeTimers();
  let payload: { id: number } | undefined;
  setTimeout(() => { payload = { id: 1 }; }, 100);
  vi.runAllTimers();
  expect(payload!.id).toBe(1);
});
