import type { Site } from './story.ts';

/** A shorter wait is only the loop's own turning. */
export const NOTICEABLE_MS = 0.5;

export function formatNumber(value: number): string {
  return value.toLocaleString('en');
}

export function formatMs(ms: number): string {
  return `${Math.round(ms * 10) / 10} ms`;
}

export function baseName(file: string): string {
  return file.slice(file.lastIndexOf('/') + 1);
}

export function formatSite(site: Site | undefined): string {
  return site ? `${baseName(site.file)}:${site.line}` : '';
}
