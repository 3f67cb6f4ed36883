function pause(ms) {
  const until = Date.now() + ms;
  while (Date.now() < until) {}
}

function crunch(rows) {
  if (rows.length > 0) pause(5); //» pause ⇒ blocks · no timer, I/O or event runs during the loop on line 3, which spins for 5 ms
}

exports.held = () => {
  const start = Date.now();
  setTimeout(elsewhere, 100); //» setTimeout ⇒ its callback runs after sync code · timer, no sooner than 100 ms; the loop on line 14 holds it until 400 ms //» elsewhere ⇒ runs after sync code · timer, no sooner than 100 ms; the loop on line 14 holds it until 400 ms
  setTimeout(elsewhere, 2000); //» setTimeout ⇒ its callback runs after sync code · timer, no sooner than 2000 ms //» elsewhere ⇒ runs after sync code · timer, no sooner than 2000 ms
  while (Date.now() - start < 400) {}
};

exports.heldByCall = (rows) => {
  setTimeout(elsewhere, 10); //» setTimeout ⇒ its callback runs after sync code · timer, no sooner than 10 ms; pause on line 20 holds it until 50 ms //» elsewhere ⇒ runs after sync code · timer, no sooner than 10 ms; pause on line 20 holds it until 50 ms
  crunch(rows); //» crunch ⇒ may block · no timer, I/O or event runs during the loop on line 3, which spins for 5 ms
  pause(50); //» pause ⇒ blocks · no timer, I/O or event runs during the loop on line 3, which spins for 50 ms
};

exports.notHeld = async (slow) => {
  setTimeout(elsewhere, 10); //» setTimeout ⇒ its callback runs after sync code · timer, no sooner than 10 ms //» elsewhere ⇒ runs after sync code · timer, no sooner than 10 ms
  if (slow) pause(50); //» pause ⇒ blocks · no timer, I/O or event runs during the loop on line 3, which spins for 50 ms
  await elsewhere; //» await ⇒ runs after sync code · microtask, once elsewhere settles
  pause(50); //» pause ⇒ blocks · no timer, I/O or event runs during the loop on line 3, which spins for 50 ms
};
