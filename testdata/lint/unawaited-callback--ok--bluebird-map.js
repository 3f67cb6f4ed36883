const Bluebird = require('bluebird');

async function aliveMirrors(registry) {
  const alive = await Bluebird.resolve(registry.mirrors())
    .filter(async (url) => {
      const response = await fetch(url, { method: 'HEAD' });
      return response.ok;
    })
    .map(async (url) => (await fetch(`${url}/meta`)).json());
  return alive;
}
module.exports = aliveMirrors;
