import async from 'async';
import Bluebird from 'bluebird';
import $ from 'jquery';
import _ from 'lodash';
import debounce from 'lodash/debounce';
import React, { useEffect, useState } from 'react';
import { map, of } from 'rxjs';
import { createApp } from 'vue';

_.each(rows, (row) => {}); //» (row) => ⇒ runs now · each makes all its calls before returning
_.map(rows, field);
export const search = debounce(() => {}, 200); //» debounce ⇒ its callback runs after a pause · from a timer, once the debounced function has not been called for its wait; with leading, maxWait or flush, also inside a call //» () => ⇒ runs after a pause · from a timer, once the debounced function has not been called for its wait; with leading, maxWait or flush, also inside a call
async.eachSeries(rows, (row, next) => next(), () => {}); //» eachSeries ⇒ its callback runs in its turn · at once while there is room, and otherwise inside the callback of an earlier task //» (row, next) => ⇒ runs in its turn · at once while there is room, and otherwise inside the callback of an earlier task //» () => ⇒ runs when the tasks are done · inside the callback of the last to end, or of the first to fail; that is after sync code unless they call back at once
async.parallel([(next) => next()], done); //» parallel ⇒ its callback runs when the tasks are done · inside the callback of the last to end, or of the first to fail; that is after sync code unless they call back at once //» (next) => ⇒ runs now · parallel calls it before returning //» done ⇒ runs when the tasks are done · inside the callback of the last to end, or of the first to fail; that is after sync code unless they call back at once
of(1).pipe(map((n) => n)).subscribe({ next() {} }); //» map ⇒ its callback runs when the source emits · for each value that reaches this operator, and not at all until something subscribes //» (n) => ⇒ runs when the source emits · for each value that reaches this operator, and not at all until something subscribes //» next() ⇒ runs when the source emits · inside subscribe for a value that is there already, as with of or a BehaviorSubject, and otherwise inside whatever emits it
Bluebird.resolve().then(() => {}); //» then ⇒ its callback runs after sync code · task, from Bluebird's own queue once the promise has settled; in Node that is an immediate, after native promise callbacks //» () => ⇒ runs after sync code · task, from Bluebird's own queue once the promise has settled; in Node that is an immediate, after native promise callbacks
$.get('/rows', query, () => {}).done(() => {}); //» get ⇒ its callback runs after sync code · I/O, once $.get has its reply //» () => ⇒ runs after sync code · I/O, once $.get has its reply //» done ⇒ its callback runs when it is settled · a jQuery deferred queues nothing: it calls back inside resolve or reject, or at once if it is settled already //» () => ⇒ runs when it is settled · a jQuery deferred queues nothing: it calls back inside resolve or reject, or at once if it is settled already
$.ajax({ url: '/rows', success() {} }); //» success() ⇒ runs after sync code · I/O, once $.ajax has its reply
$('#save').on('click', () => {}); //» on ⇒ its callback runs on an event · listener for 'click': from a task when the host fires it, but at once when a script dispatches it //» () => ⇒ runs on an event · listener for 'click': from a task when the host fires it, but at once when a script dispatches it
createApp({}).use((app) => {}); //» (app) => ⇒ runs now · use calls it before returning
export const install = (app) => app.use((vue) => {}); //» (vue) => ⇒ unknown · what app.use does with this is not known here, so it may call it now, later or never
export function Clock({ start }) {
  const [now] = useState(start);
  useEffect(() => () => {}, []); //» useEffect ⇒ its callback runs after render · effect, once React has committed this render, usually after the paint //» () => ⇒ runs after render · effect, once React has committed this render, usually after the paint //» () => ⇒ runs on clean-up · before the effect runs again, and when React removes the component
  return <b onDoubleClick={() => {}} onClickCapture={() => {}} />; //» () => ⇒ runs on an event · listener for 'dblclick': from a task when the host fires it, but at once when a script dispatches it //» () => ⇒ runs on an event · listener for 'click': from a task when the host fires it, but at once when a script dispatches it
}
export class Old extends React.Component {
  componentDidMount() { //» componentDidMount() ⇒ runs after render · once React has put the component into the DOM, before the paint
    this.setState({}, () => {}); //» setState ⇒ its callback runs after render · once React has committed the new state to the DOM //» () => ⇒ runs after render · once React has committed the new state to the DOM
  }
}
