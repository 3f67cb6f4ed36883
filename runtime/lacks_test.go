package runtime

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/trace"
)

func lacked(result *trace.Trace) (apis []string) {
	for _, note := range result.Notes {
		if note.Lacks != "" {
			apis = append(apis, note.Lacks)
		}
	}
	return apis
}

func TestEachLackIsNotedEvenIfCaught(t *testing.T) {
	for code, api := range map[string]string{
		`require('crypto').createSecretKey('s')`: "crypto.createSecretKey",
		`require('crypto').constants`:            "crypto.constants",
		`require('vm').runInThisContext('1')`:    "vm.runInThisContext",
		`/(a)/.test('a') && RegExp.$1`:           "RegExp.$1",
		`new RegExp('a', 'v')`:                   "The flag v of regular expressions",
		`new ArrayBuffer(1).resize(2)`:           "ArrayBuffer.prototype.resize",
	} {
		result := mustRun(t, textRequest(t, "my app.cjs", "try { "+code+" } catch (error) {}"))
		want := api + " is not available in a runswhen trace. Record real Node instead: runswhen record -- node './my app.cjs'"
		if len(result.Notes) == 0 || result.Notes[0].Lacks != api || result.Notes[0].Message != want || result.Notes[0].Line != 1 {
			t.Errorf("%s: the notes are %#v", code, result.Notes)
		}
	}
}

func TestCallingAProbedMemberNamesIt(t *testing.T) {
	result := mustRun(t, textRequest(t, "main.cjs", `console.log(process.geteuid?.() ?? 'none'); process.geteuid()`))
	if got := written(result, trace.Stdout); got != "none\n" {
		t.Errorf("printed %q", got)
	}
	if len(result.Errors) != 1 || !strings.Contains(result.Errors[0].Message, "process.geteuid is not available") {
		t.Errorf("the errors are %#v", result.Errors)
	}
}

func TestErrorAfterALackIsNotBlamedOnTheProgram(t *testing.T) {
	result := mustRun(t, textRequest(t, "main.cjs", `try { require('crypto').createSecretKey('s') } catch { throw new Error('bad key') }`))
	expectNote(t, result, "This error may be no fault of the program: it needed crypto.createSecretKey")

	if own := mustRun(t, textRequest(t, "main.cjs", `throw new Error('bad key')`)); len(own.Notes) > 0 {
		t.Errorf("the program's own error has the notes %#v", own.Notes)
	}
}

func TestDecoratorMetadataIsNotedWhereItWouldBeKept(t *testing.T) {
	for prelude, want := range map[string]string{"Reflect.metadata = () => () => {};": decoratorMetadata, "": ""} {
		request := textRequest(t, "main.ts", prelude+"const mark = (c: unknown) => {};\n@mark class A {}\n@mark class B {}")
		config := `{"compilerOptions": {"experimentalDecorators": true, "emitDecoratorMetadata": true}}`
		succeed(t, os.WriteFile(filepath.Join(filepath.Dir(request.Path), "tsconfig.json"), []byte(config), 0o600))
		succeed(t, os.WriteFile(request.Path, []byte(request.Text), 0o600))
		if got := strings.Join(lacked(mustRun(t, request)), ", "); got != want {
			t.Errorf("after %q the trace lacks %q, want %q", prelude, got, want)
		}
	}
}

func TestPageLacksChromiumsGlobalsButNotItsOwnMistakes(t *testing.T) {
	result := mustRun(t, browserRequest(t, "page.html", `<script>new DragEvent('drop')</script><script>new DropEvent('drop')</script>`))
	if len(result.Errors) != 2 || !strings.HasSuffix(result.Errors[0].Message, "DragEvent is not available in a runswhen trace") ||
		result.Errors[1].Message != "ReferenceError: DropEvent is not defined" {
		t.Errorf("the errors are %#v", result.Errors)
	}
}

func TestListenerThatAStyleSheetWouldCallIsNoted(t *testing.T) {
	result := mustRun(t, browserRequest(t, "page.html", `<body><script>document.body.ontransitionend = () => {}</script>`))
	expectNote(t, result, "only dispatchEvent fires transitionend")
}

func TestListeningPortKeepsNodeAlive(t *testing.T) {
	for ending, waits := range map[string]bool{"": true, "port1.unref()": false, "port1.close()": false} {
		code := "const { port1 } = new MessageChannel(); port1.on('message', () => {}); process.on('exit', () => console.log('exit'));"
		result := mustRun(t, textRequest(t, "main.cjs", code+ending))
		if len(result.Listeners) != 1 || result.Listeners[0].Waiting != waits || (len(result.Output) == 0) != waits {
			t.Errorf("with %q the listeners are %+v, and the output %+v", ending, result.Listeners, result.Output)
		}
	}
}
