// The viewer's one entry point, used by the HTML file and by VS Code's panel.

import { jobChain } from './chain.ts';
import { consolePane } from './console.ts';
import { handleKey } from './controls.ts';
import { button, h } from './dom.ts';
import { answers, findings, notes, results } from './findings.ts';
import { groupsPane } from './groups.ts';
import { inputBar, type Replayer } from './inputs.ts';
import { machine, sampledStack } from './machine.ts';
import { narration } from './narration.ts';
import { outcomes } from './outcomes.ts';
import { Player } from './player.ts';
import { sourcePane } from './source.ts';
import { byId, type Site, type Story } from './story.ts';
import { timeline } from './timeline.ts';
import { variablesPane } from './variables.ts';
import './theme.css';
import './layout.css';
import './panes.css';
import './timeline.css';
import './narrow.css';

/** How far the timeline goes past the end of a run that can be given another input. */
const INPUT_TAIL_MS = 2000;

/** Both count from 1. */
export interface Position {
  outcome: number;
  step: number;
}

export interface Options {
  /** Where to open, or else the moment to open at. Without either, the first step. */
  start?: Position;
  startMs?: number;
  replayer?: Replayer;
  /** Gets the place whose line is marked. */
  onSite?(site: Site | undefined): void;
  /** Gets the outcome that the user has chosen. */
  onOutcome?(outcome: number): void;
  onMove?(position: Position): void;
}

export interface Viewer {
  /** Shows a banner which says why the run is out of date, and offers to run again. Without arguments, removes it. */
  showStale(reason?: string, runAgain?: () => void): void;
  unmount(): void;
}

function panes(player: Player, zoomTo: (startMs: number, endMs: number) => void): HTMLElement {
  const { story, run } = player;
  if (!story.recorded) {
    return h(
      'div',
      { class: 'panes' },
      sourcePane(player),
      machine(player),
      variablesPane(player),
      consolePane(player),
    );
  }
  const lists = [run.groups.length > 0 && groupsPane(player, zoomTo), run.output.length > 0 && consolePane(player)];
  return h(
    'div',
    { class: 'panes recorded' },
    h('div', { class: 'side' }, sampledStack(player), jobChain(player)),
    story.sources.length > 0 && sourcePane(player),
    h('div', { class: 'lists' }, ...lists),
  );
}

function runView(player: Player, { replayer }: Options): (HTMLElement | undefined)[] {
  const { element, zoomTo } = timeline(player, replayer && player.run.buttons.length > 0 ? INPUT_TAIL_MS : 0);
  return [
    findings(player),
    element,
    replayer && inputBar(player, replayer),
    // A response stands under the form that asked for it, where there is one.
    replayer && answers(player),
    narration(player),
    panes(player, zoomTo),
    replayer ? undefined : answers(player),
    results(player),
    notes(player),
  ];
}

/** Shows the story in the page. */
export function mount(story: Story, options: Options = {}): Viewer {
  const banner = h('div', { class: 'stale', role: 'alert' });
  const stage = h('div', { class: 'stage' });
  let player: Player | undefined;

  const cards = outcomes(story, (outcome) => {
    show(outcome);
    options.onOutcome?.(outcome);
  });

  function show(outcome: number, step?: number): void {
    const run = byId(story.runs, outcome);
    if (!run) return;
    player?.pause();
    const next = new Player(story, run);
    player = next;
    cards.markChosen(outcome);
    stage.replaceChildren(...runView(next, options).filter((element) => element !== undefined));
    next.onChange(() => {
      options.onSite?.(next.site);
      options.onMove?.({ outcome, step: next.stepId });
    });
    if (step || options.startMs === undefined) next.goTo(step ?? 1);
    else next.goToTime(options.startMs);
  }

  const host = h('span', { class: 'host' }, story.recorded ? 'recorded in Node' : story.host);
  const root = h('main', {}, banner, h('h1', {}, story.title, host), story.explored && cards.element, stage);
  document.body.append(root);
  const onKey = (event: KeyboardEvent) => player && handleKey(player, root, event);
  document.addEventListener('keydown', onKey);
  const { start } = options;
  if (start && byId(story.runs, start.outcome)) show(start.outcome, start.step);
  else show(1);

  return {
    showStale(reason, runAgain) {
      const again = runAgain ? [button({}, runAgain, 'Run again')] : [];
      banner.replaceChildren(...(reason ? [reason, ...again] : []));
    },
    unmount() {
      player?.pause();
      document.removeEventListener('keydown', onKey);
      root.remove();
    },
  };
}
