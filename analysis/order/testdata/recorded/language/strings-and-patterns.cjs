const text = ' Tea, café & cake ';
console.log(
  text.trim().toUpperCase(),
  text.split(/[,&]\s*/),
  text.indexOf('é'),
  text.slice(-5, -1),
  text.at(1),
  text.length,
);
console.log(
  '7'.padStart(3, '0'),
  'ab'.repeat(2),
  'a-b-c'.replace('-', '+'),
  'a-b-c'.replaceAll('-', ''),
  'abc'.substring(2, 0),
);
console.log(
  '2024-05-06'.replace(/(\d+)-(\d+)-(\d+)/, '$3/$2/$1'),
  'a1b22'.match(/\d+/g),
  'x'.match(/y/),
  /^T/i.test('tea'),
);
console.log(
  'snake_case_name'.replace(/_(\w)/g, (_, letter) => letter.toUpperCase()),
  /(?<year>\d{4})/.exec('in 1999').groups.year,
);
console.log(
  [...'a=1,b=2'.matchAll(/(\w)=(\d)/g)].map(([, key, value]) => key + value),
  'é'.codePointAt(0),
  String.fromCharCode(65),
);
console.log(encodeURIComponent('a b&é'), decodeURIComponent('%C3%A9+'), 10n * 3n + 1n, new Date(0).toISOString());
