package secret

import (
	"strings"
	"testing"

	"github.com/runswhen/runswhen/trace"
)

func masked(text string) string {
	run := &trace.Trace{Sources: []trace.Source{{File: "a.ts", Text: text}}}
	Hide(run, Options{})
	return run.Sources[0].Text
}

func TestSourceHidesSecretsAndKeepsItsShape(t *testing.T) {
	for _, text := range []string{
		`const apiKey: string = "zq"`,
		`this.#token = 'zq';`,
		`function f(password = 'zq') {}`,
		"const PRIVATE_KEY = `zq\r\nzq ${part({ a: 1 })} zq`",
		"const secret =\n  'zq' + // why\n  'zq'",
		`const tokens = ['zq', 'zq'], n = 1`,
		`const credentials = { user: 'zq', "pass": 'zq' }`,
		`const token = isLive ? 'zq' : 'zq'`,
		`headers['x-api-key'] = 'zq'`,
		`request.setHeader('Authorization', 'Bearer zq')`,
		`if (body.password !== 'zq' || 'zq' === body.pin) {}`,
		`const secret = Buffer.from('zqzqzqzq', 'utf8')`,
		`client.setToken('zqzqzqzq')`,
		`class A { get apiKey() { return 'zq' } }`,
		`const getToken = async () => 'zq'`,
		`const pin = 48392077`,
		`connect('Server=db;Password=zq;')`,
		`parse("{\"token\": \"zq\"}")`,
		`fetch('https://zq@example.com/?a=1&api_key=zq')`,
		`sign(claims, 'ghp_zq12345678901234')`,
		`const quote = /['"]/, token = 'zq é 😀'`,
		`/* PASSWORD=zq */`,
	} {
		got := masked(text)
		if strings.Contains(got, "zq") || strings.Contains(got, "48392077") {
			t.Errorf("%s\nbecame\n%s", text, got)
		}
		if length(got) != length(text) || strings.Contains(got, "\r\n") != strings.Contains(text, "\r\n") {
			t.Errorf("%q changed its shape to %q", text, got)
		}
	}
}

func TestSourceKeepsWhatOnlyNamesASecret(t *testing.T) {
	for _, text := range []string{
		`const token = fs.readFileSync('token.txt', 'utf8')`,
		`const token = request.headers['authorization'].split(' ')[1]`,
		`const token = request.get('x-auth-token')`,
		`const cookieParser = require('cookie-parser'), jwt = require('jsonwebtoken')`,
		`if (typeof token !== 'string') throw new Error('Invalid token: expired')`,
		`const tokenUrl = '/oauth/token', cacheKey = 'users', author = 'Ann', maxTokens = 4096`,
		"const getToken = async () => { console.log('asking') }",
		"let token = null\nconsole.log('next')",
		"const authorization = `Bearer ${token}`",
		`console.log('token: ', token, 'is', 'fresh')`,
		`fetch('http://localhost:3000/@me?page=2')`,
		`const fields = ['token', 'user', 'name']`,
	} {
		if got := masked(text); got != text {
			t.Errorf("%s\nbecame\n%s", text, got)
		}
	}
}

func TestQueriesAndFindings(t *testing.T) {
	run := &trace.Trace{
		Jobs:     []trace.Job{{Label: "GET /users?name=ann&page=12"}},
		Findings: []trace.Finding{{Related: []trace.Related{{Message: "connect redis://:swordfish@db waited"}}}},
	}
	Hide(run, Options{Queries: true})
	if got := run.Jobs[0].Label; got != "GET /users?name=‹3 characters hidden›&page=‹2 characters hidden›" {
		t.Errorf("the label is %s", got)
	}
	if got := run.Findings[0].Related[0].Message; got != "connect redis://:‹9 characters hidden›@db waited" || *run.Hidden != 3 {
		t.Errorf("the message is %s, with %d hidden", got, *run.Hidden)
	}
}
