const text = new String('ab');
text[4] = 'e';
text.more = 1;
console.log(Object.getOwnPropertyNames(text).join());
