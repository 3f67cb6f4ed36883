import { button, h, pane, reveal } from './dom.ts';
import { formatMs, formatNumber, formatSite } from './format.ts';
import { countWhile, type Player } from './player.ts';
import { byId, type Job, type Output } from './story.ts';

// A long output shows the lines around the current step.
const MAX_LINES = 120;
const MAX_CHARACTERS = 4000;
const MAX_CHAIN = 12;

export function outputText({ text }: Output): string {
  return text.length > MAX_CHARACTERS ? `${text.slice(0, MAX_CHARACTERS)}…` : text;
}

function chainLink(player: Player, job: Job): HTMLElement {
  const site = byId(player.run.sites, job.site);
  const origin = [job.label === job.name ? '' : job.label, formatSite(site)].join(' ');
  const goToOrigin = () => player.goTo(job.scheduled ?? job.started ?? 1);
  return h('li', {}, button({ class: `link ${job.queue}` }, goToOrigin, h('b', {}, job.name), ` ${origin}`));
}

/** The job that printed, the job that scheduled that one, and so on back to the start. */
function chain(player: Player, output: Output): HTMLElement {
  const jobs: Job[] = [];
  for (let job = byId(player.run.jobs, output.job); job; job = byId(player.run.jobs, job.parent)) jobs.push(job);
  return h(
    'ol',
    { class: 'chain', 'aria-label': 'The chain that scheduled this line' },
    ...jobs.slice(0, MAX_CHAIN).map((job) => chainLink(player, job)),
    jobs.length > MAX_CHAIN && h('li', { class: 'more' }, `and ${formatNumber(jobs.length - MAX_CHAIN)} more`),
  );
}

export function consolePane(player: Player): HTMLElement {
  const { output } = player.run;
  const list = h('ol', { class: 'body' });
  let rows: { id: number; element: HTMLElement }[] = [];
  let shownChain: HTMLElement | undefined;

  function row(line: Output, id: number) {
    const text = h('span', { class: 'text' }, outputText(line));
    const time = h('span', { class: 'time' }, formatMs(line.atMs));
    return {
      id,
      element: h(
        'li',
        { class: line.stream },
        button({}, () => player.goToOutput(id), text, time),
      ),
    };
  }

  function showAround(id: number): void {
    if (rows.some((shown) => shown.id === id) && rows.at(-1)?.id !== id) return;
    const start = Math.max(0, Math.min(id - MAX_LINES / 2, output.length - MAX_LINES));
    if (rows[0]?.id === start + 1) return;
    rows = output.slice(start, start + MAX_LINES).map((line, index) => row(line, start + index + 1));
    const hidden = (count: number, when: string) =>
      count > 0 ? [h('li', { class: 'more' }, `${formatNumber(count)} ${when} lines`)] : [];
    list.replaceChildren(
      ...hidden(start, 'earlier'),
      ...rows.map(({ element }) => element),
      ...hidden(output.length - start - rows.length, 'later'),
    );
  }

  player.onChange(() => {
    const printed = countWhile(output.length, (id) => (byId(output, id)?.step ?? 0) <= player.stepId);
    const focusId = player.outputId ?? Math.max(printed, 1);
    showAround(focusId);
    shownChain?.remove();
    for (const { id, element } of rows) {
      element.classList.toggle('future', id > printed);
      element.classList.toggle('fresh', id === focusId && byId(output, id)?.step === player.stepId);
    }
    const focused = rows.find(({ id }) => id === focusId)?.element;
    const selected = byId(output, player.outputId);
    if (selected?.job) shownChain = focused?.appendChild(chain(player, selected));
    if (focused) reveal(focused, list);
  });
  return pane('console', 'Console', list);
}
