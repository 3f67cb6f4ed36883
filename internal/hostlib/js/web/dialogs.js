'use strict';
// alert, confirm and prompt. A real one stops the page until the user answers; here the user dismisses it at once.

function dismiss(name, message, answer) {
  return binding.simulated(
    `${name}(${JSON.stringify(`${message}`)}) is dismissed at once. A real one blocks the page.`,
    answer,
  );
}

exports.alert = (message = '') => void dismiss('alert', message, undefined);
exports.confirm = (message = '') => dismiss('confirm', message, false);
exports.prompt = (message = '') => dismiss('prompt', message, null);
