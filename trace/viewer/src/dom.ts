type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | boolean | undefined>;

/** Builds an element. Strings become text nodes: nothing in the viewer is ever parsed as HTML. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

export function button(attributes: Attributes, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const element = h('button', { type: 'button', ...attributes }, ...children);
  element.addEventListener('click', onClick);
  return element;
}

/** A titled region, which a screen reader lists as a landmark. What follows the title in a list stands beside it. */
export function pane(name: string, heading: string | [string, ...Child[]], ...children: Child[]): HTMLElement {
  const [title, ...beside] = typeof heading === 'string' ? [heading] : heading;
  const head = h('div', { class: 'head' }, h('h2', {}, title), ...beside);
  return h('section', { class: `pane ${name}`, 'aria-label': title }, head, ...children);
}

export function icon(path: string): SVGElement {
  const namespace = 'http://www.w3.org/2000/svg';
  const svg = document.createElementNS(namespace, 'svg');
  svg.setAttribute('viewBox', '0 0 16 16');
  svg.setAttribute('aria-hidden', 'true');
  svg.appendChild(document.createElementNS(namespace, 'path')).setAttribute('d', path);
  return svg;
}

/** Scrolls `container`, and nothing around it, until `element` shows. */
export function reveal(element: Element, container: Element): void {
  const inner = element.getBoundingClientRect();
  const outer = container.getBoundingClientRect();
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    container.scrollTop += inner.top - outer.top - Math.max(outer.height - inner.height, 0) / 2;
  }
}
