import { button, h } from './dom.ts';
import type { Player } from './player.ts';
import type { Button } from './story.ts';

export interface Request {
  method: string;
  path: string;
  body: string;
}

/** What lets the viewer run the program again. Only an editor can offer it. */
export interface Replayer {
  /** The clicks and requests of the run that is shown, as on the command line. */
  inputs: string[];
  /** A server's routes, such as "GET /users/:id". */
  routes?: string[];
  add(pressed: Button, ms: number): void;
  request(request: Request, ms: number): void;
  reset(): void;
  explore(): void;
}

/** The last request that was sent, with which the form opens again after the run that it starts. */
let draft: Request = { method: 'GET', path: '/', body: '' };

function requestForm(routes: string[], send: (request: Request) => void): HTMLElement {
  const field = (label: string, value: string, pattern?: string, title?: string) =>
    h('input', {
      class: label.toLowerCase(),
      'aria-label': label,
      placeholder: label,
      value,
      pattern,
      title,
      spellcheck: false,
    });
  const method = field('Method', draft.method, '[A-Za-z]+', 'A method, such as POST');
  const path = field('Path', draft.path, String.raw`/\S*`, 'A path that starts with / and has no spaces');
  const body = field('Body', draft.body);
  method.required = path.required = true;

  function submit(): void {
    if (!method.reportValidity() || !path.reportValidity()) return;
    draft = { method: method.value.toUpperCase(), path: path.value, body: body.value };
    send(draft);
  }

  // A route may have parameters or want a body, so it only fills the form. The first parameter is selected, to type over.
  const shortcuts = routes.map((route) => {
    const fill = () => {
      const [verb = 'GET', pattern = '/'] = route.split(' ');
      [method.value, path.value] = [verb, pattern];
      const parameter = /:\w+|\*\w*/.exec(pattern);
      path.focus();
      if (parameter) path.setSelectionRange(parameter.index, parameter.index + parameter[0].length);
    };
    return button({ class: 'route' }, fill, route);
  });
  // It is no form element, which a sandboxed frame may not submit.
  const fields = [method, path, body];
  for (const each of fields) each.addEventListener('keydown', (event) => event.key === 'Enter' && submit());
  return h(
    'div',
    { class: 'request', role: 'group', 'aria-label': 'Request' },
    ...fields,
    button({ class: 'page-button' }, submit, 'Send'),
    shortcuts.length > 0 && h('div', { class: 'routes', role: 'group', 'aria-label': 'Routes' }, ...shortcuts),
  );
}

function inputControls(player: Player, replayer: Replayer): HTMLElement[] {
  const clicks = player.run.buttons.filter(({ click }) => click);
  const routes = replayer.routes ?? [];
  const serves = routes.length > 0 || clicks.length < player.run.buttons.length;
  if (clicks.length === 0 && !serves) return [];

  const time = h('input', { type: 'number', min: 0, step: 'any', required: true, 'aria-label': 'Time of the input' });
  player.onChange(() => {
    time.valueAsNumber = Math.ceil(player.ms);
  });
  const atTime = (act: (ms: number) => void) => time.reportValidity() && act(time.valueAsNumber);
  const buttons = clicks.map((pressed) =>
    button(
      { class: 'page-button', title: pressed.click },
      () => atTime((ms) => replayer.add(pressed, ms)),
      pressed.label,
    ),
  );
  const form = serves ? [requestForm(routes, (request) => atTime((ms) => replayer.request(request, ms)))] : [];
  return [h('label', {}, 'At ', time, serves ? ' ms' : ' ms, press'), ...buttons, ...form];
}

/** The page's buttons, or a server's routes and a request to fill in. Each replays the run with that input. */
export function inputBar(player: Player, replayer: Replayer): HTMLElement {
  const bar = h('section', { class: 'inputs', 'aria-label': 'Inputs' }, ...inputControls(player, replayer));
  if (replayer.inputs.length > 0) {
    const given = replayer.inputs.map((input) => h('code', {}, input));
    bar.append(h('span', { class: 'given' }, ...given, button({ class: 'link' }, replayer.reset, 'Start again')));
  }
  if (!player.story.explored && player.run.steps.some((step) => step.kind === 'race')) {
    bar.append(button({ class: 'link' }, replayer.explore, 'This run has a race: compare the outcomes'));
  }
  return bar;
}
