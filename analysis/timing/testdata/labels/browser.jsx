import { useEffect, useState } from 'react';
import { nextTick } from 'vue';

export function Counter() {
  const [count, setCount] = useState(0);
  useEffect( //» useEffect ⇒ its callback runs after render · effect, once React has committed this render, usually after the paint
    () => { //» () => ⇒ runs after render · effect, once React has committed this render, usually after the paint
      setCount(count + 1); //» setCount ⇒ schedules · React renders again later, so the state that this code reads does not change yet
    });
  function reset() {} //» function reset() ⇒ runs on an event · listener for 'click': from a task when the host fires it, but at once when a script dispatches it
  return <button onClick={reset} />; //» reset ⇒ runs on an event · listener for 'click': from a task when the host fires it, but at once when a script dispatches it
}

setTimeout(elsewhere); //» setTimeout ⇒ its callback runs after sync code · timer, no sooner than 0 ms: it is a new task, so all microtasks run first //» elsewhere ⇒ runs after sync code · timer, no sooner than 0 ms: it is a new task, so all microtasks run first
requestAnimationFrame(elsewhere); //» requestAnimationFrame ⇒ its callback runs after sync code · animation frame, just before the next paint; not while the page is hidden //» elsewhere ⇒ runs after sync code · animation frame, just before the next paint; not while the page is hidden
requestIdleCallback(elsewhere); //» requestIdleCallback ⇒ its callback runs after sync code · idle callback, when the browser has time to spare or its timeout ends //» elsewhere ⇒ runs after sync code · idle callback, when the browser has time to spare or its timeout ends
nextTick(elsewhere); //» nextTick ⇒ its callback runs after sync code · microtask, once Vue has applied its pending updates to the DOM //» elsewhere ⇒ runs after sync code · microtask, once Vue has applied its pending updates to the DOM
new MutationObserver(elsewhere); //» MutationObserver ⇒ its callback runs after sync code · microtask, after the nodes that it observes change //» elsewhere ⇒ runs after sync code · microtask, after the nodes that it observes change
document.body.addEventListener('click', elsewhere); //» addEventListener ⇒ its callback runs on an event · listener for 'click': from a task when the host fires it, but at once when a script dispatches it //» elsewhere ⇒ runs on an event · listener for 'click': from a task when the host fires it, but at once when a script dispatches it
new XMLHttpRequest().open('GET', '/', false); //» open ⇒ blocks · the request is synchronous, so no timer, I/O or event runs while send waits for the reply
