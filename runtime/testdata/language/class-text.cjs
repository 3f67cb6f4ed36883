class Plain { size = 1; async load() { return class Inner {}; } }
const Unnamed = class extends Plain { /* nothing */ };
console.log(String(Plain), `${Unnamed}`, Unnamed.name, class {}, { Member: class {} });
new Plain().load().then((inner) => console.log(inner.toString()));
