import { h, pane } from './dom.ts';
import { highlight } from './highlight.ts';
import { LongList } from './long-list.ts';
import type { Player } from './player.ts';
import type { Source } from './story.ts';

const MAX_COLUMNS = 500;

const split = new WeakMap<Source, string[]>();

export function linesOf({ story }: Player, file: string): string[] {
  const source = story.sources.find((candidate) => candidate.file === file);
  if (!source) return [];
  if (!split.has(source)) split.set(source, source.text.trimEnd().split(/\r\n|\r|\n/));
  return split.get(source) ?? [];
}

export function codeOf(line: string): HTMLElement {
  return h('code', {}, ...highlight(line.length > MAX_COLUMNS ? `${line.slice(0, MAX_COLUMNS)}…` : line));
}

export function sourcePane(player: Player): HTMLElement {
  const { sources } = player.story;
  const list = new LongList(h('div', { class: 'body code', tabindex: 0 }));
  const options = sources.map(({ file }) => h('option', { value: file }, file));
  const chooser = h('select', { 'aria-label': 'File' }, ...options);
  let shownFile: string | undefined;

  function mark(row: HTMLElement, index: number): void {
    const { site } = player;
    row.ariaCurrent = site?.file === shownFile && site?.line === index + 1 ? 'step' : null;
  }

  function show(file: string): void {
    if (file === shownFile) return;
    shownFile = chooser.value = file;
    const lines = linesOf(player, file);
    list.setRows(lines.length, (index) => {
      const row = h(
        'div',
        { class: 'line' },
        h('span', { class: 'gutter' }, String(index + 1)),
        codeOf(lines[index] ?? ''),
      );
      mark(row, index);
      return row;
    });
  }

  chooser.addEventListener('change', () => show(chooser.value));
  const start = player.run.sites[0] ?? sources[0];
  if (start) show(start.file);

  player.onChange(() => {
    const { site } = player;
    if (site) show(site.file);
    list.element.dataset.kind = player.step.kind;
    list.eachDrawn(mark);
    if (site) list.show(site.line - 1);
  });

  const name = sources.length > 1 ? chooser : h('span', { class: 'subtitle' }, sources[0]?.file);
  return pane('source', ['Source', name], list.element);
}
