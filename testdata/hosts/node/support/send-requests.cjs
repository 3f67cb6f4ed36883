// Preloaded when recording from Node: sends the program's server the requests that a trace gets as inputs,
// and then prints the answers. The server is moved to a free port of this machine.
const http = require('node:http');

const requests = JSON.parse(process.env.REQUESTS);

function send(port, { method, path, headers = [], body }) {
  return new Promise((resolve) => {
    const options = { host: '127.0.0.1', port, method, path, headers: Object.fromEntries(headers), agent: false };
    const request = http.request(options, async (response) => {
      const text = Buffer.concat(await response.toArray()).toString();
      resolve(`${response.statusCode} ${response.statusMessage}${text === '' ? '' : `, ${text}`}`);
    });
    request.end(body);
  });
}

const { listen } = http.Server.prototype;
http.Server.prototype.listen = function (...args) {
  setTimeout(async () => {
    const answers = [];
    for (const request of requests) {
      answers.push(await send(this.address().port, request));
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
    for (const answer of answers) console.log(`answer: ${answer}`);
    process.exit();
  }, 100);
  return listen.call(this, 0, '127.0.0.1', ...args.filter((argument) => typeof argument === 'function'));
};
