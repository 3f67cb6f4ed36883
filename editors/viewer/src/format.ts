import type { Site } from './story.ts';

const twoDecimals = new Intl.NumberFormat('en', { maximumFractionDigits: 2 });

export function formatNumber(value: number): string {
  return twoDecimals.format(value);
}

export function formatMs(ms: number): string {
  return `${formatNumber(ms)} ms`;
}

export function baseName(file: string): string {
  return file.slice(file.lastIndexOf('/') + 1);
}

export function formatSite(site: Site | undefined): string {
  return site ? `${baseName(site.file)}:${site.line}` : '';
}
