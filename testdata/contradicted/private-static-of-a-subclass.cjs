class Base { static #make() { return 'made'; } static make() { return this.#make(); } }
class Child extends Base {}
try { console.log(Child.make()); } catch (error) { console.log(error.name); }
