const app = require('express')();
const { nextNumber } = require('./invoices');
app.post('/invoice', async (req, res) => { res.json({ number: await nextNumber() }); });
app.listen(3000);
