import { countWhile, type Player } from './player.ts';

/** How much of the axis a long run gives to time. The rest goes to steps. */
const MAX_TIME_SHARE = 0.6;
const HALF_SHARE_MS = 100;

/**
 * Maps moments to positions from 0 to 1. Most tasks take no virtual time and would vanish on a
 * plain time axis, so this one advances with both the steps and the clock.
 */
export class Axis {
  readonly endMs: number;
  readonly #player: Player;
  readonly #perStep: number;
  readonly #perMs: number;

  /** `tailMs` extends the axis past the end of the run. */
  constructor(player: Player, tailMs: number) {
    this.#player = player;
    this.endMs = player.stepAt(player.lastStepId).atMs + tailMs;
    const timeShare = (MAX_TIME_SHARE * this.endMs) / (this.endMs + HALF_SHARE_MS);
    this.#perMs = this.endMs > 0 ? timeShare / this.endMs : 0;
    this.#perStep = (1 - timeShare) / player.lastStepId;
  }

  /** Where a step starts, or where a later time within it lies. */
  position(stepId: number, ms = this.#player.stepAt(stepId).atMs): number {
    const elapsed = ms > this.#player.stepAt(stepId).atMs;
    return (elapsed ? stepId : stepId - 1) * this.#perStep + ms * this.#perMs;
  }

  positionOfTime(ms: number): number {
    const earlier = countWhile(this.#player.lastStepId, (id) => this.#player.stepAt(id).atMs < ms);
    return earlier * this.#perStep + ms * this.#perMs;
  }

  momentAt(position: number): { stepId: number; ms: number } {
    const stepId = Math.max(
      1,
      countWhile(this.#player.lastStepId, (id) => this.position(id) <= position),
    );
    const ms = this.#perMs > 0 ? Math.floor((position - stepId * this.#perStep) / this.#perMs) : 0;
    return { stepId, ms: Math.min(ms, this.endMs) };
  }
}
