package order

import (
	"iter"

	"github.com/runswhen/runswhen/analysis/ir"
	"github.com/runswhen/runswhen/analysis/order/interp"
	"github.com/runswhen/runswhen/internal/syntax"
)

// IsInHelper reports whether the call at a position is all that its function is for, as the console.log is in
// `function say(text) { console.log(text); }`. What it prints belongs to the line that called the helper.
func IsInHelper(file *ir.File, at syntax.Position) bool {
	for call := range callsAround(file, at) {
		if interp.PassesOn(call) {
			return true
		}
	}
	return false
}

// HandsOver reports whether the call at a position passes on, by its name, the function around another
// position: `setTimeout(say, 0, 'B')`.
func HandsOver(file *ir.File, at syntax.Position, home *ir.File, inside syntax.Position) bool {
	code := home.FuncAt(offsetOf(home, inside))
	for call := range callsAround(file, at) {
		for _, argument := range call.Args() {
			if v := argument.Var(); v != nil && code != nil && v.Name == code.Name {
				return true
			}
		}
	}
	return false
}

func offsetOf(file *ir.File, at syntax.Position) int32 {
	return file.Lines.Offset(at.Line-1, at.Column-1, syntax.UTF16)
}

func callsAround(file *ir.File, at syntax.Position) iter.Seq[ir.Node] {
	return func(yield func(ir.Node) bool) {
		offset := offsetOf(file, at)
		code := file.FuncAt(offset)
		if code == nil {
			return
		}
		for n := range code.All() {
			if n.Op() == ir.Call && n.Span().Contains(offset) && !yield(n) {
				return
			}
		}
	}
}
