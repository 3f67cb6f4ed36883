package config

import (
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/internal/syntax"
)

var mistakes = map[string]string{
	"":                                  `1:1: this is not valid JSON`,
	"{\n  \"rules\" {}\n}":              `2:11: this is not valid JSON`,
	`[]`:                                `1:1: expected an object`,
	`{"ignores": []}`:                   `1:2: unknown setting "ignores"; did you mean "ignore"?`,
	`{"rules": {"busy-wait": "warn"}}`:  `1:25: unknown severity "warn"; did you mean "warning"?`,
	`{"rules": {"busy-wait": [2, 30]}}`: `1:25: unknown severity "[2, 30]"; use error, warning, hint or off`,
	`{"rules": {"busy-wait": 0}}`:       `1:25: unknown severity "0"; use error, warning, hint or off`,
	`{"rules": {}, "rules": {}}`:        `1:15: "rules" is given twice`,
	`{"ignore": "dist"}`:                `1:12: expected a list`,
	`{"ignore": [1]}`:                   `1:13: expected a string`,
	`{"hosts": {"[": "node"}}`:          `1:12: "[" is not a valid glob`,
	`{"hosts": {"😀": "Browser"}}`:       `1:18: unknown host "Browser"; did you mean "browser"?`,
	`{"blocking": ["db.query()"]}`:      `1:15: "db.query()" is not the name of a function`,
	strings.Repeat("[", maxSize+1):      `1:1: the file is larger`,
}

func TestMistakesHaveTheirPlaceAndAdvice(t *testing.T) {
	for text, want := range mistakes {
		if _, err := Parse(Name, text); err == nil || !strings.HasPrefix(err.Error(), Name+":"+want) {
			t.Errorf("%.40s: got %v, want %s", text, err, want)
		}
	}
}

func TestPatternsAreRelativeToTheFile(t *testing.T) {
	at := func(name string) string { return filepath.Join(string(filepath.Separator), name) }
	settings, err := Parse(at("p/"+Name), `{"ignore": ["./out", "*.gen.js"], "hosts": {"web/": "browser", "**/*.test.js": "node"}} // end`)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{"p/out/a.js": true, "p/src/out/a.js": false, "p/src/a.gen.js": true, "q/a.gen.js": false} {
		if settings.Ignores(at(name), false) != want {
			t.Errorf("Ignores(%s) is not %v", name, want)
		}
	}
	for name, want := range map[string]syntax.Host{"p/web/x/a.js": syntax.Browser, "p/web/a.test.js": syntax.Node, "p/a.js": ""} {
		if got := settings.Host(at(name)); got != want {
			t.Errorf("Host(%s) is %q", name, got)
		}
	}
}

func TestSchemaAgreesWithTheParser(t *testing.T) {
	var schema struct {
		Properties map[string]struct {
			PropertyNames, AdditionalProperties struct{ Enum []string }
		}
	}
	if err := json.Unmarshal([]byte(Schema()), &schema); err != nil {
		t.Fatal(err)
	}
	for _, pair := range [][2][]string{
		{slices.Sorted(maps.Keys(schema.Properties)), slices.Sorted(maps.Keys(settings))},
		{schema.Properties["rules"].PropertyNames.Enum, RuleNames()},
		{schema.Properties["rules"].AdditionalProperties.Enum, severities},
		{schema.Properties["hosts"].AdditionalProperties.Enum, hosts},
	} {
		if !slices.Equal(pair[0], pair[1]) {
			t.Errorf("the schema has %v, but the parser %v", pair[0], pair[1])
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range mistakes {
		f.Add(text[:min(len(text), 100)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		settings, err := Parse(Name, text)
		if mistake, ok := errors.AsType[*Error](err); settings == nil && (!ok || mistake.Line < 1 || mistake.Column < 1) {
			t.Fatalf("no settings, and the error %v has no place", err)
		}
	})
}
