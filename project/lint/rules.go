package lint

import (
	_ "embed"
	"fmt"

	"github.com/runswhen/runswhen/analysis/rules"
	"github.com/runswhen/runswhen/internal/suggest"
	"github.com/runswhen/runswhen/project/config"
)

//go:embed unused-ignore.md
var unusedIgnorePage string

// Rule describes a rule that findings can name.
type Rule struct {
	Name     string
	Severity rules.Severity
	Summary  string
	// Page is its help, in Markdown.
	Page string
}

var unusedIgnore = Rule{config.UnusedIgnore, rules.Warning, "An ignore comment has no effect.", unusedIgnorePage}

// Rules lists every rule.
func Rules() (all []Rule) {
	for _, rule := range rules.All {
		all = append(all, Rule{rule.Name, rule.Severity, rule.Summary, rule.Page})
	}
	return append(all, unusedIgnore)
}

// FindRule gives the rule with a name, or an error that suggests one.
func FindRule(name string) (Rule, error) {
	for _, rule := range Rules() {
		if rule.Name == name {
			return rule, nil
		}
	}
	return Rule{}, fmt.Errorf("unknown rule %q; %s", name, suggest.Instead(name, config.RuleNames()))
}
