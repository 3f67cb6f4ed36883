import { formatMs, NOTICEABLE_MS } from './format.ts';
import { countWhile, type Player } from './player.ts';

/** How much of the axis a long run gives to time. The rest goes to steps. */
const MAX_TIME_SHARE = 0.6;
const HALF_SHARE_MS = 100;
/** The share of the steps that were left out, which may have taken no time. */
const OMITTED_SHARE = 0.25;

export interface Tick {
  position: number;
  label: string;
}

/** Maps moments to positions from 0 to 1. */
export interface Axis {
  /** Where a step starts, or where a later time within it lies. */
  position(stepId: number, ms?: number): number;
  positionOfTime(ms: number): number;
  momentAt(position: number): { stepId: number; ms: number };
  /** The marks between two positions, at least `gap` apart. */
  ticks(from: number, to: number, gap: number): Tick[];
}

/** A recording's axis is plain time. */
export function timeAxis(player: Player): Axis {
  const endMs = player.stepAt(player.lastStepId).atMs || 1;
  return {
    position: (stepId, ms = player.stepAt(stepId).atMs) => ms / endMs,
    positionOfTime: (ms) => ms / endMs,
    momentAt(position) {
      const ms = position * endMs;
      return { stepId: countWhile(player.lastStepId, (id) => player.stepAt(id).atMs <= ms), ms };
    },
    ticks(from, to, gap) {
      const power = 10 ** Math.floor(Math.log10(gap * endMs));
      const interval = power * ([1, 2, 5].find((factor) => factor * power >= gap * endMs) ?? 10);
      const ticks: Tick[] = [];
      for (let count = Math.ceil((from * endMs) / interval); count * interval <= to * endMs; count++) {
        const ms = Number((count * interval).toPrecision(12));
        ticks.push({ position: ms / endMs, label: interval >= 1000 ? `${ms / 1000} s` : `${ms} ms` });
      }
      return ticks;
    },
  };
}

/**
 * Most tasks of a trace take no virtual time and would vanish on a plain time axis, so this one advances with both the
 * steps and the clock. `tailMs` extends it past the end of the run.
 */
export function stepAxis(player: Player, tailMs: number): Axis {
  const { lastStepId, run } = player;
  const atMs = (stepId: number) => player.stepAt(stepId).atMs;
  const omittedFrom = run.gaps.find(({ lacks }) => lacks === 'steps')?.from ?? Number.POSITIVE_INFINITY;
  const rest = omittedFrom < lastStepId ? 1 - OMITTED_SHARE : 1;
  const endMs = atMs(lastStepId) + tailMs;
  const timeShare = (rest * MAX_TIME_SHARE * endMs) / (endMs + HALF_SHARE_MS);
  const perMs = endMs > 0 ? timeShare / endMs : 0;
  const after = (steps: number) => (steps * (rest - timeShare)) / lastStepId + (steps >= omittedFrom ? 1 - rest : 0);
  const position = (stepId: number, ms = atMs(stepId)) => after(ms > atMs(stepId) ? stepId : stepId - 1) + ms * perMs;

  /** The moments at which the clock has moved. */
  const moves = run.steps.flatMap((step, index) =>
    step.atMs - (run.steps[index - 1]?.atMs ?? -1) < NOTICEABLE_MS ? [] : [index + 1],
  );
  return {
    position,
    positionOfTime: (ms) => after(countWhile(lastStepId, (id) => atMs(id) < ms)) + ms * perMs,
    momentAt(at) {
      const stepId = countWhile(lastStepId, (id) => position(id) <= at) || 1;
      return { stepId, ms: perMs > 0 ? Math.min(Math.floor((at - after(stepId)) / perMs), endMs) : 0 };
    },
    ticks(from, to, gap) {
      const ticks: Tick[] = [];
      for (const stepId of moves) {
        const at = position(stepId);
        if (at < from || at > to || at - (ticks.at(-1)?.position ?? -1) < gap) continue;
        ticks.push({ position: at, label: formatMs(atMs(stepId)) });
      }
      return ticks;
    },
  };
}
