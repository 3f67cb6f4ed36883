const blank = Symbol(), key = 'Made';
const holder = { [blank]() {}, [key]: class {} };
console.log(`[${holder[blank].name}] [${holder[key].name}]`);
