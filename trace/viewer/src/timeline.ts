import { stepAxis, timeAxis } from './axis.ts';
import { button, h } from './dom.ts';
import { formatMs } from './format.ts';
import { type Bar, recordingLanes, traceLanes } from './lanes.ts';
import type { Player } from './player.ts';
import { byId } from './story.ts';

/** Bars narrower than this many pixels are joined with their neighbours, which bounds the work for a long run. */
const THINNEST = 3;
const TICK_GAP = 90;
const LABEL_PADDING = 10;
const ZOOM_STEP = 2;
const NARROWEST_VIEW = 1e-7;

/** The part of the axis that is in sight, and its width in pixels. */
interface View {
  from: number;
  span: number;
  width: number;
}

const ruler = document.createElement('canvas').getContext('2d');
const widthOf = (text: string) => (ruler?.measureText(text).width ?? 0) + LABEL_PADDING;

/** A label is never cut short in a number, where "4000 ms" could read as 40. */
function fittingLabel(labels: string[], width: number): string | undefined {
  if (width < 3 * LABEL_PADDING) return undefined;
  return labels.find((label) => widthOf(label) <= width) ?? labels.findLast((label) => !/\d/.test(label));
}

function drawBars(bars: Bar[], { from, span, width }: View): HTMLElement[] {
  const pixel = (position: number) => Math.min(Math.max(((position - from) / span) * width, 0), width);
  const boxes: { bar: Bar; left: number; right: number; isThin: boolean }[] = [];
  for (const bar of bars) {
    if (bar.end < from || bar.start > from + span) continue;
    const [left, right] = [pixel(bar.start), pixel(bar.end)];
    const [isThin, last] = [right - left < THINNEST, boxes.at(-1)];
    if (isThin && last?.isThin && left - last.left < THINNEST) last.right = Math.max(last.right, right);
    else boxes.push({ bar, left, right, isThin });
  }
  return boxes.map(({ bar: { kind, labels, step, group }, left, right }) => {
    const attributes = { class: `bar ${kind}`, title: labels[0], 'data-step': step, 'data-group': group };
    const element = h('span', attributes, !kind.startsWith('work') && fittingLabel(labels, right - left));
    element.style.left = `${left}px`;
    element.style.width = `${right - left}px`;
    return element;
  });
}

function drawTick(label: string, left: number, width: number): HTMLElement {
  const isLast = left + widthOf(label) > width;
  const element = h('span', { class: isLast ? 'tick last' : 'tick' }, label);
  element.style[isLast ? 'right' : 'left'] = `${isLast ? width - left : left}px`;
  return element;
}

/** The picture of the whole run, which is also the slider that scrubs through it. */
export function timeline(player: Player, tailMs: number) {
  const { recorded } = player.story;
  const axis = recorded ? timeAxis(player) : stepAxis(player, tailMs);
  const lanes = (recorded ? recordingLanes : traceLanes)(player, axis);
  const view: View = { from: 0, span: 1, width: 0 };
  const cursor = h('div', { class: 'cursor' });
  const track = h('div', {
    class: 'track',
    role: 'slider',
    tabindex: 0,
    'aria-label': 'Timeline',
    'aria-valuemin': 1,
    'aria-valuemax': player.lastStepId,
  });
  const here = () => Math.min(axis.position(player.stepId, player.ms), 1);

  function markMoment(): void {
    const share = (here() - view.from) / view.span;
    cursor.hidden = share < 0 || share > 1.0001;
    cursor.style.left = `${share * 100}%`;
    if (!recorded) return;
    const group = String(byId(player.run.jobs, player.step.job)?.group);
    for (const bar of track.querySelectorAll<HTMLElement>('.span'))
      bar.classList.toggle('on', bar.dataset.group === group);
  }

  function draw(): void {
    const { from, span, width } = view;
    if (width === 0) return;
    if (ruler) ruler.font = `600 11px ${getComputedStyle(track).fontFamily}`;
    const rows = lanes.flatMap((lane) => lane.rows).map((layers) => layers.flatMap((bars) => drawBars(bars, view)));
    const ticks = axis
      .ticks(from, from + span, (TICK_GAP / width) * span)
      .flatMap(({ position, label }, index, all) => {
        const left = ((position - from) / span) * width;
        const before = all[index - 1];
        // The last label stands to the left of its mark, where that of the one before may be.
        const room = before ? ((position - before.position) / span) * width - widthOf(before.label) : width;
        return left + widthOf(label) > width && room < widthOf(label) ? [] : drawTick(label, left, width);
      });
    track.replaceChildren(...[...rows, ticks].map((children) => h('div', { class: 'row' }, ...children)), cursor);
    markMoment();
  }

  function setView(from: number, span: number): void {
    view.span = Math.min(Math.max(span, NARROWEST_VIEW), 1);
    view.from = Math.min(Math.max(from, 0), 1 - view.span);
    draw();
  }

  /** Keeps the position `fixed` where it is on the screen. */
  function zoom(factor: number, fixed = here()): void {
    const span = Math.min(Math.max(view.span / factor, NARROWEST_VIEW), 1);
    const share = (fixed - view.from) / view.span;
    setView(fixed - (share < 0 || share > 1 ? 0.5 : share) * span, span);
  }

  function positionAt({ clientX }: MouseEvent): number {
    const { left, width } = track.getBoundingClientRect();
    return view.from + Math.min(Math.max((clientX - left) / width, 0), 1) * view.span;
  }

  function scrub(event: PointerEvent): void {
    const { stepId, ms } = axis.momentAt(positionAt(event));
    player.goTo(stepId, ms);
  }

  track.addEventListener('pointerdown', (event) => {
    const step = (event.target as HTMLElement).dataset.step;
    if (step) {
      player.goTo(Number(step));
      return;
    }
    track.setPointerCapture(event.pointerId);
    scrub(event);
  });
  track.addEventListener('pointermove', (event) => {
    if (track.hasPointerCapture(event.pointerId)) scrub(event);
  });
  track.addEventListener('wheel', (event) => {
    const sideways = event.shiftKey ? event.deltaY || event.deltaX : event.deltaX;
    if (event.ctrlKey || event.metaKey) zoom(ZOOM_STEP ** (-event.deltaY / 200), positionAt(event));
    else if (sideways && view.span < 1) setView(view.from + (sideways / view.width) * view.span, view.span);
    else return;
    event.preventDefault();
  });
  new ResizeObserver(() => {
    if (view.width === track.clientWidth) return;
    view.width = track.clientWidth;
    draw();
  }).observe(track);

  player.onChange(() => {
    if (here() < view.from || here() > view.from + view.span) setView(here() - view.span / 2, view.span);
    markMoment();
    track.ariaValueNow = String(player.stepId);
    track.ariaValueText = `step ${player.stepId}, at ${formatMs(player.ms)}`;
  });

  const tool = (label: string, keys: string, sign: string, act: () => void) =>
    button({ 'aria-label': label, 'aria-keyshortcuts': keys, title: `${label} (${keys[0]})` }, act, sign);
  const tools = h(
    'div',
    { class: 'row zoom' },
    tool('Zoom in', '+ =', '+', () => zoom(ZOOM_STEP)),
    tool('Zoom out', '-', '−', () => zoom(1 / ZOOM_STEP)),
    tool('Show the whole run', '0', '↔', () => setView(0, 1)),
  );
  const titles = lanes.flatMap(({ title, rows }) =>
    rows.map((_, index) => h('div', { class: 'row', title, 'aria-hidden': true }, index === 0 && title)),
  );

  function zoomTo(startMs: number, endMs: number): void {
    const [start, end] = [axis.positionOfTime(startMs), axis.positionOfTime(endMs)];
    setView(start - (end - start) / 4, (end - start) * 1.5);
  }
  return { element: h('div', { class: 'timeline' }, h('div', { class: 'titles' }, ...titles, tools), track), zoomTo };
}
