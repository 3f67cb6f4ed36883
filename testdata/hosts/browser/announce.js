console.log(document.currentScript.id, document.readyState, document.querySelectorAll('p').length);
queueMicrotask(() => console.log('microtask', document.currentScript?.id));
