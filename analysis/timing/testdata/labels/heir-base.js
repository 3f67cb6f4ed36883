export class Job {
  defer(task) { setTimeout(task, 5); } //» setTimeout ⇒ its callback runs after sync code · timer, no sooner than 5 ms //» task ⇒ runs after sync code · timer, no sooner than 5 ms
  start() {
    this.defer(() => {}); //» defer ⇒ its callback runs in more than one way · at once, on line 3 of heir.js; or timer, set up on line 2 //» () => ⇒ runs in more than one way · at once, on line 3 of heir.js; or timer, set up on line 2
  }
}
