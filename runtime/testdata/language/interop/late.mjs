import './early.mjs';

export let late = 1;
