import { h } from './dom.ts';

const KEYWORDS = `async await break case catch class const continue default delete do else export extends false finally
  for function if import in instanceof let new null of return static super switch this throw true try typeof
  undefined var void while yield`.split(/\s+/);

// Colour is only a reading aid, so each line is scanned alone. A group's name is its CSS class.
const TOKEN = new RegExp(
  [
    String.raw`(?<comment>//.*|/\*.*?(?:\*/|$)|^\s*\*(?:\s.*|/|$)|<!--.*?(?:-->|$))`,
    String.raw`(?<string>(?<quote>["'\x60])(?:\\.|[^\\])*?\k<quote>)`,
    String.raw`(?<keyword>(?<![.\w$])(?:${KEYWORDS.join('|')})(?![\w$]))`,
    String.raw`(?<number>(?<![\w$])\d[\w.]*)`,
    String.raw`(?<callee>(?<![\w$])[\w$]+(?=\())`,
  ].join('|'),
  'g',
);

export function highlight(line: string): (Node | string)[] {
  const parts: (Node | string)[] = [];
  let end = 0;
  for (const match of line.matchAll(TOKEN)) {
    const kind = Object.entries(match.groups ?? {}).find(([, text]) => text !== undefined)?.[0];
    parts.push(line.slice(end, match.index), h('span', { class: kind }, match[0]));
    end = match.index + match[0].length;
  }
  return [...parts, line.slice(end)];
}
