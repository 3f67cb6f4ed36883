// The viewer's one entry point, used by the HTML file and by VS Code's panel.

import { consolePane } from './console.ts';
import { controls, handleKey } from './controls.ts';
import { h } from './dom.ts';
import { baseName } from './format.ts';
import { inputBar, type Replayer } from './inputs.ts';
import { machine } from './machine.ts';
import { outcomes } from './outcomes.ts';
import { Player } from './player.ts';
import { sourcePane } from './source.ts';
import { byId, type Run, type Site, type Story } from './story.ts';
import { timeline } from './timeline.ts';
import { variablesPane } from './variables.ts';
import './theme.css';
import './layout.css';
import './panes.css';
import './timeline.css';

/** How far the timeline goes past the end of a run that can be given another input. */
const INPUT_TAIL_MS = 2000;

export interface Options {
  /** The moment to open at. Without it, the first step. */
  startMs?: number;
  replayer?: Replayer;
  onSite?(site: Site | undefined): void;
}

function narration(player: Player): HTMLElement {
  const sentence = h('p', { class: 'sentence', role: 'status' });
  player.onChange(() => {
    // While playing, a screen reader could not keep up.
    sentence.ariaLive = player.playing ? 'off' : 'polite';
    sentence.dataset.kind = player.step.kind;
    // Sentences put names from the program between backticks.
    const parts = player.step.say.split('`').map((part, index) => (index % 2 ? h('code', {}, part) : part));
    sentence.replaceChildren(h('span', {}, ...parts));
  });
  return sentence;
}

function runView(story: Story, player: Player, { replayer }: Options): (HTMLElement | undefined)[] {
  const { buttons, notes } = player.run;
  const heading = h('h1', {}, baseName(story.sources[0]?.file ?? 'trace'), h('span', { class: 'host' }, story.host));
  return [
    h('header', {}, heading, controls(player)),
    timeline(player, replayer && buttons.length > 0 ? INPUT_TAIL_MS : 0),
    replayer && inputBar(player, replayer, story.explored),
    narration(player),
    h(
      'div',
      { class: 'panes' },
      sourcePane(player, story.sources),
      machine(player, story),
      variablesPane(player),
      consolePane(player),
    ),
    h('ul', { class: 'notes', 'aria-label': 'Notes' }, ...notes.map((note) => h('li', {}, note))),
  ];
}

/** Shows the story in the page, and returns the function that removes it. */
export function mount(story: Story, options: Options = {}): () => void {
  const stage = h('div', { class: 'stage' });
  let player: Player | undefined;

  function show(run: Run): void {
    player?.pause();
    const next = new Player(run);
    player = next;
    stage.replaceChildren(...runView(story, next, options).filter((element) => element !== undefined));
    next.onChange(() => options.onSite?.(byId(run.sites, next.step.site)));
    if (options.startMs === undefined) next.goTo(1);
    else next.goToTime(options.startMs);
  }

  const root = document.body.appendChild(h('main', {}, story.explored && outcomes(story, show), stage));
  const onKey = (event: KeyboardEvent) => player && handleKey(player, event);
  document.addEventListener('keydown', onKey);
  if (story.runs[0]) show(story.runs[0]);

  return () => {
    player?.pause();
    document.removeEventListener('keydown', onKey);
    root.remove();
  };
}
