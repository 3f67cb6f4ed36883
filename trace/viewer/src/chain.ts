// Who queued what: a job, the job that scheduled that one, and so on back to the start.

import { button, h, pane } from './dom.ts';
import { formatNumber } from './format.ts';
import type { Player } from './player.ts';
import { byId, type Job } from './story.ts';

const MAX_LINKS = 50;

function ancestry({ run }: Player, jobId: number | undefined): Job[] {
  const jobs = new Set<Job>();
  for (let job = byId(run.jobs, jobId); job && !jobs.has(job); job = byId(run.jobs, job.parent)) jobs.add(job);
  return [...jobs].filter((job, index) => index === 0 || !job.own);
}

function chain(player: Player, jobId: number | undefined, first: string, follow: (job: Job, site?: number) => void) {
  const jobs = ancestry(player, jobId);
  const list = h('ol', { class: 'chain', 'aria-label': 'The chain that scheduled it' });
  const link = (job: Job, site: number | undefined, ...text: (Node | string)[]) => {
    const element = button({ class: `link ${job.queue}` }, () => {
      for (const other of list.querySelectorAll('button')) other.ariaCurrent = other === element ? 'true' : null;
      follow(job, site);
    });
    element.append(...text);
    return element;
  };
  for (const [index, job] of jobs.slice(0, MAX_LINKS).entries()) {
    const origin = [job.name.endsWith(job.label) ? '' : job.label, player.where(job.site)].join(' ');
    const role = h('span', { class: 'role' }, index === 0 ? first : 'scheduled by');
    list.append(h('li', {}, role, link(job, job.site, h('b', {}, job.name), ` ${origin}`)));
    for (const site of job.callers ?? []) {
      const text = `${byId(player.run.sites, site)?.name ?? ''} ${player.where(site)}`;
      list.append(h('li', { class: 'caller' }, h('span', { class: 'role' }, 'called from'), link(job, site, text)));
    }
  }
  if (jobs.length > MAX_LINKS)
    list.append(h('li', { class: 'more' }, `and ${formatNumber(jobs.length - MAX_LINKS)} more`));
  return list;
}

/** The chain behind the chosen line of the console. It stays open while its links are followed. */
export function outputChain(player: Player): HTMLElement {
  const element = h('div', { class: 'body origin', hidden: true });
  let shownId: number | undefined;
  player.onChange(() => {
    if (player.outputId === shownId) return;
    shownId = player.outputId;
    const job = byId(player.run.output, shownId)?.job;
    element.hidden = !job;
    const attributes = { class: 'close', 'aria-label': 'Close the chain', 'aria-keyshortcuts': 'Escape' };
    const close = button(attributes, () => player.closeChain(), '×');
    const follow = ({ scheduled, started }: Job) => player.goTo(scheduled ?? started ?? 1);
    element.replaceChildren(...(job ? [close, chain(player, job, 'printed in', follow)] : []));
  });
  return element;
}

/** The chain behind a recording's current job. */
export function jobChain(player: Player): HTMLElement {
  const body = h('div', { class: 'body' });
  const element = pane('queued', 'Who queued it', body);
  let shownStep = 0;
  function follow({ started = 1 }: Job, site?: number): void {
    shownStep = Math.min(started, player.lastStepId); // so that the chain stays as it is
    player.goTo(started);
    player.lookAt(site);
  }
  player.onChange(() => {
    if (player.stepId === shownStep) return;
    shownStep = player.stepId;
    const { job } = player.step;
    body.replaceChildren(job ? chain(player, job, 'running', follow) : h('p', { class: 'absent' }, 'no recorded job'));
  });
  return element;
}
