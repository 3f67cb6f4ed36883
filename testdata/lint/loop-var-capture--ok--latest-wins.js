export function scheduleHints(hints, show) {
  let latest;
  for (const hint of hints) {
    latest = hint;
    setTimeout(() => {
      show(hint, { isLast: hint === latest });
    }, hint.delay);
  }
}
