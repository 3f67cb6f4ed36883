import { Axis } from './axis.ts';
import { h } from './dom.ts';
import { formatMs, formatSite, NOTICEABLE_MS } from './format.ts';
import type { Player } from './player.ts';
import { byId } from './story.ts';

/** Bars that start closer together than this are drawn as one, which bounds the work for a long run. */
const RESOLUTION = 1 / 800;
const MIN_TICK_GAP = 0.12;
const MIN_LABELLED = 0.02;
const MAX_WAIT_ROWS = 3;

interface Bar {
  start: number;
  end: number;
  kind: string;
  label: string;
  tooltip?: string;
}

function percent(position: number): string {
  return `${position * 100}%`;
}

/** Keeps the items that start at least `gap` after the last one kept, and all that are wider than that. */
function thin(bars: Bar[], gap: number): Bar[] {
  let lastStart = -1;
  return bars.filter(({ start, end }) => {
    if (start - lastStart < gap && end - start <= gap) return false;
    lastStart = start;
    return true;
  });
}

function row(bars: Bar[]): HTMLElement {
  const elements = bars.map(({ start, end, kind, label, tooltip }) => {
    const element = h('span', { class: `bar ${kind}`, title: tooltip ?? label }, end - start > MIN_LABELLED && label);
    element.style.left = percent(start);
    element.style.width = percent(end - start);
    return element;
  });
  return h('div', { class: 'row' }, ...elements);
}

/** Spreads bars over a few rows so that none overlap. Those that do not fit are left out. */
function pack(bars: Bar[]): Bar[][] {
  const rows: Bar[][] = Array.from({ length: MAX_WAIT_ROWS }, () => []);
  for (const bar of bars.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    rows.find((others) => (others.at(-1)?.end ?? 0) <= bar.start)?.push(bar);
  }
  return rows.filter((others) => others.length > 0);
}

function lanes({ run, lastStepId }: Player, axis: Axis): [title: string, rows: Bar[][]][] {
  const running: Bar[] = [];
  const waits: Bar[] = [];
  for (const { name, queue, site, scheduled = 1, started, ended, readyMs = 0, waitedMs = 0 } of run.jobs) {
    if (!started) continue;
    const start = axis.position(started);
    const waited = `waited ${formatMs(waitedMs)}`;
    const tooltip = `${name} ${formatSite(byId(run.sites, site))}\n${waited}`;
    running.push({ start, end: axis.position(ended ?? lastStepId), kind: queue, label: name, tooltip });
    if (waitedMs < NOTICEABLE_MS) continue;
    const ready = Math.max(axis.position(scheduled), axis.positionOfTime(readyMs));
    waits.push({ start: ready, end: start, kind: `wait ${queue}`, label: `${name} ${waited}` });
  }
  const blocks = run.blocks.map(({ step, endMs, label }) => {
    return { start: axis.position(step), end: axis.positionOfTime(endMs), kind: 'blocked', label };
  });
  return [
    ['Running', [running.sort((a, b) => a.start - b.start)]],
    ['Blocked', blocks.length > 0 ? [blocks] : []],
    ['Waiting', pack(waits)],
  ];
}

/** Marks the moments at which the clock has moved. */
function ticks({ run }: Player, axis: Axis): Bar[] {
  const moments = run.steps.flatMap(({ atMs }, index) => {
    if (atMs - (run.steps[index - 1]?.atMs ?? -1) < NOTICEABLE_MS) return [];
    const start = axis.position(index + 1);
    return [{ start, end: start, kind: 'tick', label: formatMs(atMs) }];
  });
  return thin(moments, MIN_TICK_GAP).map((tick) => {
    const nearEnd = tick.start > 1 - MIN_TICK_GAP / 2;
    const [start, end] = nearEnd
      ? [tick.start - MIN_TICK_GAP / 2, tick.start]
      : [tick.start, tick.start + MIN_TICK_GAP];
    return { ...tick, start, end: Math.min(end, 1), kind: nearEnd ? 'tick last' : 'tick' };
  });
}

/** The picture of the whole run, which is also the slider that scrubs through it. */
export function timeline(player: Player, tailMs: number): HTMLElement {
  const axis = new Axis(player, tailMs);
  const titles = h('div', { class: 'titles', 'aria-hidden': true });
  const track = h('div', {
    class: 'track',
    role: 'slider',
    tabindex: 0,
    'aria-label': 'Timeline',
    'aria-valuemin': 1,
    'aria-valuemax': player.lastStepId,
  });
  for (const [title, rows] of lanes(player, axis)) {
    titles.append(...rows.map((_, index) => h('div', { class: 'row' }, index === 0 && title)));
    track.append(...rows.map((bars) => row(thin(bars, RESOLUTION))));
  }
  const cursor = h('div', { class: 'cursor' });
  track.append(row(ticks(player, axis)), cursor);

  function scrub(event: PointerEvent): void {
    const { left, width } = track.getBoundingClientRect();
    const { stepId, ms } = axis.momentAt((event.clientX - left) / width);
    player.goTo(stepId, ms);
  }
  track.addEventListener('pointerdown', (event) => {
    track.setPointerCapture(event.pointerId);
    scrub(event);
  });
  track.addEventListener('pointermove', (event) => {
    if (track.hasPointerCapture(event.pointerId)) scrub(event);
  });

  player.onChange(() => {
    cursor.style.left = percent(Math.min(axis.position(player.stepId, player.ms), 1));
    track.ariaValueNow = String(player.stepId);
    track.ariaValueText = `step ${player.stepId}, at ${formatMs(player.ms)}`;
  });
  return h('div', { class: 'timeline' }, titles, track);
}
