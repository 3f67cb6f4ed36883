/** A shorter wait is only the loop's own turning. */
export const NOTICEABLE_MS = 0.5;

export function formatNumber(value: number): string {
  return value.toLocaleString('en');
}

export function formatMs(ms: number): string {
  return `${Math.round(ms * 10) / 10} ms`;
}

/** For a length of real time, which may be anything from microseconds to an hour. */
export function formatDuration(ms: number): string {
  if (ms >= 10_000) return `${Math.round(ms / 100) / 10} s`;
  return formatMs(ms >= 100 ? Math.round(ms) : ms);
}

export function baseName(file: string): string {
  return file.slice(file.lastIndexOf('/') + 1);
}
