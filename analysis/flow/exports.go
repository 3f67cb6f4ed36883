package flow

import "github.com/runswhen/runswhen/analysis/ir"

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
