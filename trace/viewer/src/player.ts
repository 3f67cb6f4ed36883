import { byId, type Frame, type Gap, type Run, type Site, type Step, type Story } from './story.ts';

const STEP_INTERVAL_MS = 900;

/** Returns how many of `count` leading IDs pass `test`, which must be true up to some ID and false after it. */
export function countWhile(count: number, test: (id: number) => boolean): number {
  let passed = 0;
  let failed = count + 1;
  while (failed - passed > 1) {
    const middle = (passed + failed) >> 1;
    if (test(middle)) passed = middle;
    else failed = middle;
  }
  return passed;
}

/** The position in one run. The time may lie past the step's own, in a wait or a blocked stretch. */
export class Player {
  readonly story: Story;
  readonly run: Run;
  stepId = 1;
  ms = 0;
  /** The entry of the output whose chain is shown, until it is closed or another is chosen. */
  outputId: number | undefined;
  /** A place that is shown instead of the step's own, until the next move. */
  #lookedAt: number | undefined;
  speed = 1;
  #timer: number | undefined;
  readonly #listeners: (() => void)[] = [];

  readonly #fileNames: Map<string, string>;

  constructor(story: Story, run: Run) {
    this.story = story;
    this.run = run;
    this.#fileNames = new Map(story.sources.map(({ file, name }) => [file, name]));
  }

  /** The place in the source that is shown. */
  get site(): Site | undefined {
    return byId(this.run.sites, this.#lookedAt ?? this.step.site);
  }

  /** The call stack, from the top down, with the site at which each frame stands. */
  *frames(): Generator<{ id: number; frame: Frame; site: number | undefined }> {
    let { frame: id, site } = this.step;
    for (let frame = byId(this.run.frames, id); id && frame; frame = byId(this.run.frames, id)) {
      yield { id, frame, site };
      [id, site] = [frame.caller, frame.calledAt];
    }
  }

  /** The gap in the trace for which this step has none of `what`. */
  lacks(what: Gap['lacks']): Gap | undefined {
    return this.run.gaps.findLast(({ lacks, from }) => from <= this.stepId && (lacks === what || lacks === 'steps'));
  }

  /** Names a site: "db/index.js:4". */
  where(siteId: number | undefined): string {
    const site = byId(this.run.sites, siteId);
    return site ? `${this.#fileNames.get(site.file) ?? site.file}:${site.line}` : '';
  }

  lookAt(siteId: number | undefined): void {
    this.#lookedAt = siteId;
    this.pause();
  }

  get step(): Step {
    return this.stepAt(this.stepId);
  }

  get lastStepId(): number {
    return this.run.steps.length;
  }

  get playing(): boolean {
    return this.#timer !== undefined;
  }

  stepAt(id: number): Step {
    const step = byId(this.run.steps, id);
    if (!step) throw new RangeError(`the run has no step ${id}`);
    return step;
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  goTo(stepId: number, ms = 0): void {
    this.#move(stepId, ms);
    this.pause();
  }

  goToTime(ms: number): void {
    const stepId = countWhile(this.lastStepId, (id) => this.stepAt(id).atMs <= ms);
    this.goTo(stepId, ms);
  }

  goToOutput(outputId: number): void {
    this.#move(byId(this.run.output, outputId)?.step ?? this.lastStepId);
    this.outputId = outputId;
    this.pause();
  }

  closeChain(): void {
    this.outputId = undefined;
    this.#notify();
  }

  /** Goes to the start of the next or the previous job. */
  skipJob(direction: 1 | -1): void {
    let id = this.stepId + direction;
    while (id > 1 && id < this.lastStepId && this.stepAt(id).kind !== 'run') id += direction;
    this.goTo(id);
  }

  togglePlaying(): void {
    if (this.playing) {
      this.pause();
      return;
    }
    if (this.stepId === this.lastStepId) this.#move(1);
    this.#scheduleStep();
    this.#notify();
  }

  pause(): void {
    window.clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#notify();
  }

  #scheduleStep(): void {
    this.#timer = window.setTimeout(() => {
      this.#move(this.stepId + 1);
      this.#timer = undefined;
      if (this.stepId < this.lastStepId) this.#scheduleStep();
      this.#notify();
    }, STEP_INTERVAL_MS / this.speed);
  }

  #move(stepId: number, ms = 0): void {
    this.stepId = Math.min(Math.max(stepId, 1), this.lastStepId);
    this.ms = Math.max(ms, this.step.atMs);
    this.#lookedAt = undefined;
  }

  #notify(): void {
    for (const listener of this.#listeners) listener();
  }
}
