package flow

import (
	"slices"

	"github.com/runswhen/runswhen/analysis/ir"
)

// HasExports reports whether other files can get anything from this one.
func (p *Program) HasExports(file *ir.File) bool {
	q := p.ask()
	defer q.done()
	facts := q.facts(file)
	if len(facts.names().exports)+len(facts.names().stars) > 0 || file.Globals[exportsName] != nil {
		return true
	}
	return file.Globals[moduleName] != nil && (len(facts.writes().assigned(exportsName)) > 0 || facts.reads()[exportsName] != nil)
}

// ExportedAs gives a name under which a function's file exports it, or "". It is "default" for `module.exports = fn`.
func (p *Program) ExportedAs(fn *ir.Func) string {
	if fn.Parent == nil || fn.Parent.Parent != nil || fn.Class != nil {
		return ""
	}
	holder := fn.Site.User()
	names := append(slices.Clone(p.ExportNames(holder.Var(), fn.File)), fn.Name, NameOf(holder), defaultName)
	q := p.ask()
	defer q.done()
	for _, name := range names {
		if value, _ := q.export(fn.File, name); name != "" && value.Func() == fn {
			return name
		}
	}
	return ""
}
