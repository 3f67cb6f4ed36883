import { h, pane, reveal } from './dom.ts';
import { highlight } from './highlight.ts';
import type { Player } from './player.ts';
import { byId, type Source } from './story.ts';

// A long file shows the part around the current line, and a long line its start.
const MAX_LINES = 600;
const MAX_COLUMNS = 500;

function lineRow(text: string, number: number): HTMLElement {
  const shown = text.length > MAX_COLUMNS ? `${text.slice(0, MAX_COLUMNS)}…` : text;
  return h(
    'div',
    { class: 'line' },
    h('span', { class: 'gutter' }, String(number)),
    h('code', {}, ...highlight(shown)),
  );
}

export function sourcePane(player: Player, sources: Source[]): HTMLElement {
  const fileName = h('span', { class: 'file' });
  const code = h('div', { class: 'body code', tabindex: 0 });
  let shown = { file: '', first: 0, last: 0 };
  let current: Element | undefined;

  function show(file: string, line: number): void {
    if (file === shown.file && line >= shown.first && line <= shown.last) return;
    const text = sources.find((source) => source.file === file)?.text ?? '';
    const first = Math.max(1, line - MAX_LINES / 2);
    const lines = text.trimEnd().split(/\r\n|\r|\n/);
    const rows = lines.slice(first - 1, first - 1 + MAX_LINES).map((row, index) => lineRow(row, first + index));
    shown = { file, first, last: first + rows.length - 1 };
    fileName.textContent = file;
    code.replaceChildren(...rows);
  }

  const start = player.run.sites[0] ?? sources[0];
  if (start) show(start.file, 1);

  player.onChange(() => {
    current?.removeAttribute('aria-current');
    const site = byId(player.run.sites, player.step.site);
    if (!site) return;
    show(site.file, site.line);
    code.dataset.kind = player.step.kind;
    current = code.children[site.line - shown.first];
    if (!current) return;
    current.setAttribute('aria-current', 'step');
    reveal(current, code);
  });

  const element = pane('source', 'Source', code);
  element.querySelector('h2')?.append(fileName);
  return element;
}
