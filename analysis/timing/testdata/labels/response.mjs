await new Response('1').json(); //» await ⇒ runs after sync code · microtask, once the json call on line 1 has read the body
await Response.json(1).text(); //» await ⇒ runs after sync code · microtask, once the text call on line 2 has read the body
