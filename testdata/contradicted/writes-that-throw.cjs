'use strict';
const attempt = (action) => { try { action(); console.log('done'); } catch (error) { console.log(error.name); } };
attempt(() => Object.freeze({ set() { super.x = 1; } }).set());
attempt(() => { ((parts) => parts.raw)`a`.extra = 1; });
attempt(() => Function('"use strict"').caller);
