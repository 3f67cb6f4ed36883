// What the timeline draws, in the axis's positions.

import type { Axis } from './axis.ts';
import { formatDuration, formatMs, formatNumber, NOTICEABLE_MS } from './format.ts';
import { groupsTitle } from './groups.ts';
import type { Player } from './player.ts';
import type { Job } from './story.ts';

const MAX_ROWS = 8;
const MAX_THREADS = 4;

export interface Bar {
  start: number;
  end: number;
  kind: string;
  /** Its texts, the longest first. That is also its tooltip, and the first that fits is shown. */
  labels: string[];
  /** The step to which pressing it leads, where the time alone could lead to another thread's. */
  step?: number;
  group?: number;
}

export interface Lane {
  title: string;
  /** Each row has layers, of which the later ones lie on top. A layer is sorted by start. */
  rows: Bar[][][];
}

const byStart = (a: Bar, b: Bar) => a.start - b.start || b.end - a.end;

/** Spreads bars over rows so that none overlap. Those that find no room share the last row, which counts them. */
function pack(bars: Bar[], noun: string): Bar[][] {
  const rows: Bar[][] = Array.from({ length: MAX_ROWS - 1 }, () => []);
  const crowds: Bar[][] = [];
  let crowdEnd = -1;
  for (const bar of bars.toSorted(byStart)) {
    const row = rows.find((others) => (others.at(-1)?.end ?? 0) <= bar.start);
    if (row) {
      row.push(bar);
      continue;
    }
    if (bar.start >= crowdEnd) crowds.push([]);
    crowds.at(-1)?.push(bar);
    crowdEnd = Math.max(crowdEnd, bar.end);
  }
  const last = crowds.flatMap(([first, ...others]) => {
    if (!first || others.length === 0) return first ?? [];
    const end = others.reduce((latest, other) => Math.max(latest, other.end), first.end);
    const count = formatNumber(others.length + 1);
    return { start: first.start, end, kind: 'wait library', labels: [`${count} more ${noun}`, `+${count}`] };
  });
  return [...rows, last].filter((row) => row.length > 0);
}

function waitBar({ name, queue, waitedMs = 0, heldBy }: Job, start: number, end: number, format = formatMs): Bar {
  const waited = `${name} waited ${format(waitedMs)}`;
  const labels = [...(heldBy ? [`${waited}, behind ${heldBy}`] : []), waited, format(waitedMs)];
  return { start, end, kind: `wait ${queue}`, labels };
}

function jobLabels(player: Player, { name, site }: Job): string[] {
  return [`${name} ${player.where(site)}`.trim(), name];
}

const single = (rows: Bar[][]) => rows.filter((row) => row.length > 0).map((row) => [row.toSorted(byStart)]);

export function traceLanes(player: Player, axis: Axis): Lane[] {
  const { run, lastStepId } = player;
  const running: Bar[] = [];
  const waits: Bar[] = [];
  for (const job of run.jobs) {
    const { scheduled = 1, started, ended, readyMs = 0, waitedMs = 0 } = job;
    if (!started || job.own) continue;
    const start = axis.position(started);
    running.push({ start, end: axis.position(ended ?? lastStepId), kind: job.queue, labels: jobLabels(player, job) });
    if (waitedMs < NOTICEABLE_MS) continue;
    waits.push(waitBar(job, Math.max(axis.position(scheduled), axis.positionOfTime(readyMs)), start));
  }
  const blocks = run.blocks.map(({ step, startMs, endMs, label }) => {
    const length = formatMs(endMs - startMs);
    const labels = [`${length}: ${label}`, length];
    return { start: axis.position(step), end: axis.positionOfTime(endMs), kind: 'blocked', labels };
  });
  const missing: Bar[][] = [];
  for (const { lacks, from, note } of run.gaps) {
    const labels = [note, `${lacks} not recorded`, 'not recorded'];
    const end = axis.position(lastStepId);
    const bar = { start: axis.position(Math.min(from, lastStepId)), end, kind: 'gap', labels };
    if (lacks === 'steps') running.push(bar);
    else missing.push([bar]);
  }
  return [
    { title: 'Running', rows: [[running.sort(byStart)]] },
    { title: 'Blocked', rows: single([blocks]) },
    { title: 'Waiting', rows: single(pack(waits, 'waits')) },
    { title: 'Missing', rows: single(missing) },
  ];
}

export function recordingLanes(player: Player, axis: Axis): Lane[] {
  const { run } = player;
  const at = axis.positionOfTime;
  const jobs = run.jobs.filter((job) => job.started);
  const bars = jobs.map((job) => {
    const { startMs = 0, endMs = 0, started: step, group, thread = 1 } = job;
    const labels = jobLabels(player, job);
    labels.unshift(`${labels[0]}, ${formatDuration(endMs - startMs)}`);
    return {
      start: at(startMs),
      end: at(endMs),
      kind: job.queue,
      labels,
      step: job.own ? undefined : step,
      group,
      thread,
    };
  });
  bars.sort(byStart);

  const names = run.threads.length > 1 ? run.threads.slice(0, MAX_THREADS) : ['Running'];
  if (run.threads.length > MAX_THREADS)
    names[MAX_THREADS - 1] = `${run.threads.length - MAX_THREADS + 1} other threads`;
  const threads = names.map((title, index) => {
    return { title, rows: [[bars.filter(({ thread }) => Math.min(thread, names.length) === index + 1)]] };
  });

  const stalls = run.blocks.map(({ step, startMs, endMs, label }) => {
    const length = formatDuration(endMs - startMs);
    return { start: at(startMs), end: at(endMs), kind: 'blocked', labels: [`${length}: ${label}`, length], step };
  });
  const waits = jobs.flatMap((job) => {
    if (!job.heldBy) return [];
    return { ...waitBar(job, at(job.readyMs ?? 0), at(job.startMs ?? 0), formatDuration), step: job.started };
  });
  const spans = run.groups.map(({ name, step, startMs, endMs }, index) => {
    const labels = [`${name}, ${formatDuration(endMs - startMs)}`, name];
    return { start: at(startMs), end: at(endMs), kind: 'span', labels, step, group: index + 1 };
  });
  const title = groupsTitle(run.groups);
  const groupRows = pack(spans, title.toLowerCase()).map((row) => {
    const groups = new Set(row.map(({ group }) => group));
    const work = bars.filter(({ group }) => group && groups.has(group));
    return [row, work.map((bar) => ({ ...bar, kind: `work ${bar.kind}` }))];
  });
  const gaps = run.gaps.map(({ fromMs = 0, note }) => {
    return { start: at(fromMs), end: 1, kind: 'gap', labels: [note, 'most jobs not recorded'] };
  });
  return [
    ...threads,
    { title: 'Stalls', rows: single(pack(stalls, 'stalls')) },
    { title: 'Waiting', rows: single(pack(waits, 'waits')) },
    { title, rows: groupRows },
    { title: 'Missing', rows: single([gaps]) },
  ];
}
