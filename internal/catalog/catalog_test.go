package catalog

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/internal/need"
)

func TestRowsAreConsistent(t *testing.T) {
	for _, row := range load().rows {
		if row.Twin != "" && Lookup(row.Twin) == nil {
			t.Errorf("%s: its twin %s is not a row", row.Name, row.Twin)
		}
		if row.Returns != "" && !row.ReturnsReceiver() && row.Result() == nil {
			t.Errorf("%s: its result %s is not a row", row.Name, row.Returns)
		}
		if row.When != Unknown && row.Callbacks == 0 && row.Held == nil && !row.Has(Overridden) {
			t.Errorf("%s says when a callback runs, but not where it stands", row.Name)
		}
		for _, param := range row.Params {
			if Lookup(param) == nil {
				t.Errorf("%s: its callback's parameter %s is not a row", row.Name, param)
			}
		}
	}
}

func TestAliasesLeadToOneRow(t *testing.T) {
	for want, got := range map[string]*API{
		"fs/promises.readFile": Module("node:fs").Member("promises").Member("readFile"),
		"fs.readFileSync":      Module("fs-extra").Member("readFileSync"),
		"setTimeout":           Global("window").Member("self").Member("setTimeout"),
		"setImmediate":         Module("timers").Member("setImmediate"),
		"events#on":            Module("http").Member("createServer").Result().Member("on"),
		"#then":                Method("then"),
	} {
		if got == nil || got != Lookup(want) {
			t.Errorf("%s: got %+v", want, got)
		}
	}
}

func TestProjectMatchesWholeNames(t *testing.T) {
	project := NewProject([]string{"db.query"}, []string{"route"})
	for callee, want := range map[string]bool{
		"db.query": true, "this.db.query": true, "mydb.query": false, "query": false, "api.route": true, "reroute": false,
	} {
		if got := project.Match(callee) != nil; got != want {
			t.Errorf("Match(%q) = %v, want %v", callee, got, want)
		}
	}
}

// A misspelt row would never match, so real Node is asked for each member of its own modules.
func TestNodeHasTheModuleMembers(t *testing.T) {
	need.Node(t)
	var members [][2]string
	for _, row := range load().rows {
		if path, ok := strings.CutPrefix(row.Name, row.Module()+"."); ok {
			members = append(members, [2]string{row.Module(), path})
		}
	}
	list, _ := json.Marshal(members)
	const script = `
		for (const [name, path] of JSON.parse(process.argv[1])) {
			if (!require('module').isBuiltin(name)) continue;
			const member = path.split('.').reduce((owner, key) => owner?.[key], require(name));
			if (member === undefined) console.log(name + '.' + path);
		}`
	missing, err := exec.Command("node", "-e", script, string(list)).Output()
	if err != nil || len(missing) > 0 {
		t.Errorf("Node lacks: %s %v", missing, err)
	}
}
