package runtime

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/hostlib"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/trace"
)

// browserRequest asks for an unsaved page or script, with a click on each selector.
func browserRequest(t *testing.T, name, text string, selectors ...string) Request {
	t.Helper()
	request := textRequest(t, name, text)
	request.Host = syntax.Browser
	for _, selector := range selectors {
		request.Inputs = append(request.Inputs, eventloop.Input{Kind: eventloop.Click, Selector: selector})
	}
	return request
}

func expectWritten(t *testing.T, result *trace.Trace, want string) {
	t.Helper()
	if got := written(result, trace.Stdout); got != want {
		t.Errorf("printed\n%s%s\nwant\n%s", got, written(result, trace.Stderr), want)
	}
}

func expectNote(t *testing.T, result *trace.Trace, text string) {
	t.Helper()
	if !slices.ContainsFunc(result.Notes, func(note trace.Note) bool { return strings.Contains(note.Message, text) }) {
		t.Errorf("no note says %q: %+v", text, result.Notes)
	}
}

func TestEveryBrowserGlobalLoads(t *testing.T) {
	var script strings.Builder
	for name := range hostlib.Globals(syntax.Browser) {
		fmt.Fprintf(&script, "if (%s === undefined) console.log('no %[1]s');\n", name)
	}
	expectWritten(t, mustRun(t, browserRequest(t, "all.js", script.String()+"console.log('all')")), "all\n")
}

func TestClickWaitsBehindFrozenPage(t *testing.T) {
	for button, wantMs := range map[string]float64{"#brew-and-stare": 5100, "#brew-with-alarm": 1100} {
		request := fileRequest(t, "../examples/frozen-page/index.html")
		request.Inputs = []eventloop.Input{
			{Kind: eventloop.Click, Selector: button, AtMs: new(100.0)},
			{Kind: eventloop.Click, Selector: "#ring", AtMs: new(1100.0)},
		}
		output := mustRun(t, request).Output
		bell := slices.IndexFunc(output, func(line trace.Output) bool { return line.Text == "bell answered" })
		if bell < 0 || output[bell].AtMs != wantMs {
			t.Errorf("after %s: %+v, want the bell at %v ms", button, output, wantMs)
		}
	}
}

func TestWaitingListenersNameAClickThatReachesThem(t *testing.T) {
	const page = `<ul><li>a</li></ul><form><button id="2 go">Go</button></form><script>
		const item = document.createElement('li');
		item.onclick = () => console.log('item');
		document.querySelector('ul').append(item);
		document.forms[0].onsubmit = () => (console.log('form'), false);
		document.addEventListener('keydown', () => {});
		document.addEventListener('DOMContentLoaded', () => {});
	</script>`
	var events, selectors []string
	for _, listener := range mustRun(t, browserRequest(t, "page.html", page)).Listeners {
		if events = append(events, listener.Event); listener.Click != "" {
			selectors = append(selectors, listener.Click)
		}
	}
	if want := []string{"click", "submit", "keydown"}; !slices.Equal(events, want) {
		t.Errorf("listeners for %v, want %v", events, want)
	}
	expectWritten(t, mustRun(t, browserRequest(t, "page.html", page, selectors...)), "item\nform\n")
}

func TestScriptWithoutPageGetsItsElements(t *testing.T) {
	const script = `
		const field = document.getElementById('email');
		document.querySelector('#menu a.home').onclick = () => console.log('home', field.value === '');
		document.querySelector('#signup-form').onsubmit = () => (console.log('submitted'), false);
		console.log(document.querySelectorAll('.tab').length, document.getElementById('email') === field);
		field.remove();
		console.log(document.getElementById('email'));`
	result := mustRun(t, browserRequest(t, "app.js", script, "a.home", "#signup-form button"))
	expectWritten(t, result, "1 true\nnull\nhome true\nsubmitted\n")
	expectNote(t, result, "#email is taken to exist")
}

func TestClickThatReachesNothingSaysWhy(t *testing.T) {
	result := mustRun(t, browserRequest(t, "page.html", `<p hidden onclick="console.log('no')">`, "#none", "p", "##"))
	expectWritten(t, result, "")
	for _, reason := range []string{"no element matches", "is hidden", "not a selector"} {
		expectNote(t, result, reason)
	}
}

func TestRepliesAreSimulatedFromTheProjectAlone(t *testing.T) {
	const script = `(async () => {
		for (const url of ['menu.json', '/api', '%2e%2e%2fsecret.json']) {
			const reply = await (await fetch(url)).json();
			console.log(reply.simulated ?? reply);
		}
		const image = Object.assign(new Image(), { src: 'none.png', onerror: () => console.log('no image') });
	})()`
	request := browserRequest(t, filepath.Join("site", "app.js"), script)
	request.Root = filepath.Dir(request.Path)
	if err := os.Mkdir(request.Root, 0o700); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{"menu.json": `"tea"`, "../secret.json": `"secret"`} {
		if err := os.WriteFile(filepath.Join(request.Root, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	result := mustRun(t, request)
	expectWritten(t, result, "tea\ntrue\ntrue\nno image\n")
	expectNote(t, result, "GET http://localhost/api is simulated")
}

func TestLackingWebAPIsAreNamed(t *testing.T) {
	for code, name := range map[string]string{
		"new WebSocket('x')":                  "WebSocket",
		"customElements.define('a-b', null)":  "customElements",
		"document.body.animate([])":           "Element.animate",
		"document.querySelector(':required')": ":required",
		"location.href = 'next.html'":         "http://localhost/next.html",
	} {
		message := written(mustRun(t, browserRequest(t, "page.html", "<body><script>"+code+"</script>")), trace.Stderr)
		if !strings.Contains(message, name) || strings.Count(message, "is not available") != 1 {
			t.Errorf("%s gives %q", code, message)
		}
	}
}

func TestPageCodeKeepsItsLinesWithCRLF(t *testing.T) {
	const page = "<p>😀</p>\r\n<script>\r\n\r\n  console.log('script')</script>\r\n<b onclick=\"console.log('handler')\">x</b>"
	var places []string
	for _, line := range mustRun(t, browserRequest(t, "page.html", page, "b")).Output {
		places = append(places, fmt.Sprintf("%d:%d", line.Line, line.Column))
	}
	if want := []string{"4:3", "5:13"}; !slices.Equal(places, want) {
		t.Errorf("printed at %v, want %v", places, want)
	}
}
