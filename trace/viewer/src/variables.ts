import { h, pane } from './dom.ts';
import type { Player } from './player.ts';
import { byId, type HeapObject, type Run, type Variable } from './story.ts';

const OBJECT_COLOURS = 6;

function objectTag({ identity }: HeapObject): HTMLElement {
  return h('span', { class: `tag colour-${identity % OBJECT_COLOURS}` }, `#${identity}`);
}

function variableList(run: Run, variables: Variable[]): HTMLElement {
  const rows = variables.flatMap(({ name, value, object: id, outer }) => {
    const object = byId(run.objects, id);
    return [
      h('dt', outer ? { class: 'outer', title: 'From an enclosing scope' } : {}, name),
      object ? h('dd', {}, '→ ', objectTag(object), ` ${value}`) : h('dd', {}, value),
    ];
  });
  return h('dl', {}, ...rows);
}

/** Each object that the variables reach, once, however many names point to it. */
function reachableObjects(run: Run, variables: Variable[]): HeapObject[] {
  const found = new Map<number, HeapObject>();
  const pending = [...variables];
  for (const variable of pending) {
    const object = byId(run.objects, variable.object);
    if (!object || found.has(object.identity)) continue;
    found.set(object.identity, object);
    pending.push(...(object.properties ?? []));
  }
  return [...found.values()].filter((object) => object.properties?.length);
}

function objectBox(run: Run, object: HeapObject): HTMLElement {
  return h(
    'div',
    { class: 'object' },
    h('h3', {}, objectTag(object), ` ${object.class}`),
    variableList(run, object.properties ?? []),
    object.more ? h('p', { class: 'more' }, `and ${object.more} more`) : undefined,
  );
}

export function variablesPane(player: Player): HTMLElement {
  const { run } = player;
  const owner = h('span', { class: 'subtitle' });
  const body = h('div', { class: 'body', tabindex: 0 });
  player.onChange(() => {
    const innermost = [...player.frames()].find(({ frame }) => !frame.host)?.frame;
    owner.textContent = innermost ? `of ${innermost.name}` : '';
    const variables = byId(run.scopes, player.step.scope) ?? [];
    if (variables.length === 0) {
      const none = innermost ? 'none' : 'none of your functions is running';
      body.replaceChildren(h('p', { class: 'absent' }, player.lacks('variables') ? 'not recorded' : none));
      return;
    }
    const boxes = reachableObjects(run, variables).map((object) => objectBox(run, object));
    body.replaceChildren(variableList(run, variables), ...boxes);
  });
  return pane('variables', ['Variables', owner], body);
}
