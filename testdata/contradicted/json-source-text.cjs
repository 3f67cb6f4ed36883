const text = ' {"big": 12345678901234567890, "list": [1.0, "a\\",]", null, {}], "big": 1e3} ';
console.log(JSON.parse(text, (key, value, { source }) => (key === '2' ? undefined : (source ?? value))));
