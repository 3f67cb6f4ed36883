package types

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/runswhen/runswhen/internal/syntax"
)

var installed = flag.String("declarations", "", "a folder in which to read every .d.ts file, such as a node_modules")

type tally struct{ declarations, members, exhausted int }

// readAll asks what each declaration and member in a scope gives.
func (n *tally) readAll(r *Reader, c *scope) {
	ask := func(t *Type) {
		q := r.ask()
		if q.summarize(t.Call(anyArguments).Awaited()); q.exhausted() {
			n.exhausted++
		}
		r.Summarize(t.CallbackParameter(Arguments{Kinds: []ArgumentKind{Callback}}, 0, 0))
	}
	for _, block := range append(c.read().ambients, c.read().globals...) {
		n.readAll(r, block)
	}
	for _, declarations := range c.read().declared {
		for _, d := range declarations {
			n.declarations++
			named := symbol{declarations: []*declaration{d}}
			instance := r.ask().instantiate(named, nil)
			ask(instance.Or(r.ask().valueOf(named)))
			switch d.kind {
			case namespaceKind:
				n.readAll(r, d.inner)
			case interfaceKind, classKind:
				d.read().body.member(memberKey{})
				for key := range d.read().body.members {
					n.members++
					ask(instance.Member(key.name))
				}
			default:
			}
		}
	}
}

func readText(text string) (n tally) {
	n.readAll(NewReader(nil), NewModule("index.d.ts", text).top)
	return n
}

func TestBrokenDeclarationsEnd(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/declarations.txtar")
	if err != nil {
		t.Fatal(err)
	}
	text := string(archive.Files[0].Data)
	if whole := readText(text); whole.members < 20 {
		t.Fatalf("read only %+v", whole)
	}
	// A file that is being written may end anywhere, or lack any one character.
	for at := 0; at < len(text); at += 3 {
		readText(text[:at])
		readText(text[:at] + text[at+1:])
	}
}

func TestDeepTypesAreUnknown(t *testing.T) {
	for _, opener := range []string{"(", "[", "A<", "{ a: ", "() => ", "keyof ", "readonly ", "?", "`${", "A extends B ? C : "} {
		text := "export interface B { b(): " + strings.Repeat(opener, 100_000) + "Promise<void> }"
		r, m := NewReader(nil), NewModule("index.d.ts", text)
		result := r.ask().instantiate(symbol{declarations: m.top.read().declared["B"]}, nil).Member("b").Call(Arguments{})
		if got := r.Summarize(result).Thenable; got != 0 {
			t.Errorf("%s: got the thenable %d", opener, got)
		}
	}
}

func TestInstalledDeclarations(t *testing.T) {
	if *installed == "" {
		t.Skip("needs -declarations")
	}
	var all tally
	files, bytes := 0, 0
	err := filepath.WalkDir(*installed, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !strings.Contains(entry.Name(), ".d.") || !strings.HasSuffix(path, "ts") {
			return err
		}
		raw, err := os.ReadFile(path)
		files, bytes = files+1, bytes+len(raw)
		all.readAll(NewReader(nil), NewModule(path, syntax.Decode(raw)).top)
		return err
	})
	if err != nil || all.members == 0 {
		t.Fatalf("read %+v: %v", all, err)
	}
	t.Logf("%d files, %d MB: %+v", files, bytes>>20, all)
}
