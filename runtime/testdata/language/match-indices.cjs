console.log(/(?<year>\d{4})-(\d\d)(x)?/d.exec('on 2024-05').indices);
console.log([...'abab aa'.matchAll(/(a|[(b])(?:b)?\1/dg)].map((match) => match.indices[1]));
console.log('😀 $42'.match(new RegExp('(?<=(\\$))((\\d)+)', 'd' + 'u')).indices);
console.log(/a/dgi.flags, /a/d.hasIndices, String(/a/d), /a/d.test('b'), 'a-b'.split(/-/d), 'aa'.replace(/(a)/dg, '$1!'));
console.log(new RegExp('a', 'g').exec('a').indices, RegExp('b', undefined));
