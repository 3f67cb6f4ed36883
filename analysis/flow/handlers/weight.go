package handlers

import (
	"slices"
	"time"

	"github.com/runswhen/runswhen/analysis/flow"
	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/naming"
	"github.com/runswhen/runswhen/internal/catalog"
)

// Weight is how long a blocking call may hold the thread.
type Weight uint8

// The weights.
const (
	Negligible Weight = iota // microseconds: `existsSync(path)`
	Slight                   // it grows with data that is small as a rule: `readFileSync('package.json')`
	AnyFile                  // it reads whichever file its caller names: `readFileSync(path)`
	Heavy                    // milliseconds at best: `execSync(command)`
)

// slowCost is the least cost of an API that is slow whatever it is given, as a child process or a hash is.
const slowCost = 5 * time.Millisecond

// WeightOf says how long a call itself blocks.
func (p Handlers) WeightOf(call *flow.Call) Weight {
	switch api := call.API; {
	case api == nil, !api.Blocks && api.Role != catalog.Open, api.Has(catalog.Brief), !p.OwnEffects(call).Has(flow.Blocks):
		return Negligible
	case api.Role == catalog.Open, api.Cost >= slowCost:
		return Heavy
	case api.Has(catalog.RunsSQL):
		// `SELECT * FROM item WHERE id = ?` is done sooner than a thread could be told of it.
		text, ok := p.statementOf(call)
		// Outside a transaction, each change in a loop waits for the disk.
		isManyCommits := naming.IsChangingSQL(text) && call.Node.Fn.LoopOf(call.Node.V) != nil && p.HandlerOf(call.Node.Fn).Kind != NoHandler
		if naming.IsScanningSQL(text) || isManyCommits || api.Has(catalog.GivesAllRows) && (!ok || naming.IsJoiningSQL(text)) {
			return Slight
		}
		return Negligible
	case api.Has(catalog.MayRecurse) && p.Member(p.ValueOf(call.Arg(1)), catalog.RecursiveOption).Node.Op() != ir.True:
		return Negligible
	case catalog.Lookup(api.Twin).Has(catalog.ReadsContents) && namesAnyFile(call.Arg(0)):
		return AnyFile
	default:
		return Slight
	}
}

// statementOf gives the SQL of `db.exec(sql)` or `db.prepare(sql).all()`. It is false where some of that is computed.
func (p Handlers) statementOf(call *flow.Call) (text string, ok bool) {
	sql := p.ValueOf(call.Arg(0))
	if prepared := p.ValueOf(call.Receiver()).Node; prepared.Op() == ir.Call && prepared.B().Valid() {
		sql = p.ValueOf(prepared.Arg(0))
	}
	return sql.Text()
}

// namesAnyFile reports whether a path is made from what its function is given, as
// `uploads/${req.params.name}` is.
func namesAnyFile(path ir.Node) bool {
	return slices.ContainsFunc(flow.Ingredients(path), func(part ir.Node) bool {
		v := part.Var()
		return part.Op() == ir.Argument || v != nil && v.Kind == ir.Parameter
	})
}
