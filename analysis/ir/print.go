package ir

import (
	"fmt"
	"strconv"
	"strings"
)

var (
	opNames = strings.Fields(`invalid undefined null true false number bigint string regexp hole template
		declare renew load init store argument arguments callee this newTarget importMeta
		get set delete hasBrand super array object define objectRest spread closure class jsx unary binary
		call new superCall import iterate step done element take close await start yield yieldAll returning
		caught move phi opaque jump branch return throw`)
	operatorNames = strings.Fields(`truthy nullish undefined + - ~ ! typeof numeric ++ --
		+ - * / % ** < <= > >= in instanceof << >> >>> == != === !== | & ^ field method getter setter spread prototype`)
	flagNames = strings.Fields(`implicit unused voided update pattern optional private static rest async keys quiet tagged`)
)

func (op Op) String() string { return opNames[op] }

func (o Operator) String() string { return operatorNames[o] }

// String is one line of a listing.
func (n Node) String() string {
	in := n.Instr()
	words := []string{in.Op.String()}
	switch in.Op {
	case Unary, Binary, Branch, Define:
		words = append(words, in.Operator.String())
	case Number:
		words = append(words, fmt.Sprint(n.Number()))
	case Argument, Take, Closure:
		words = append(words, fmt.Sprintf("#%d", in.X))
	case Move:
		words = append(words, fmt.Sprintf("v%d to v%d", in.A, in.X))
	default:
	}
	if name := n.Name(); name != "" {
		words = append(words, strconv.Quote(name))
	}
	if variable := n.Var(); variable != nil {
		words = append(words, variable.Name)
	}
	for operand := range n.Operands() {
		words = append(words, fmt.Sprintf("v%d", operand.V))
	}
	for bit, name := range flagNames {
		if in.Has(1 << bit) {
			words = append(words, "("+name+")")
		}
	}
	return strings.Join(words, " ")
}

// String is a listing of the function's code.
func (f *Func) String() string {
	var listing strings.Builder
	fmt.Fprintf(&listing, "func #%d %s\n", f.Index, f.Name)
	for b, block := range f.Blocks {
		fmt.Fprintf(&listing, "  b%d:", b)
		for next := range f.Successors(BlockID(b)) {
			fmt.Fprintf(&listing, " to b%d", next)
		}
		if block.Handler != NoBlock {
			fmt.Fprintf(&listing, " catch b%d", block.Handler)
		}
		listing.WriteByte('\n')
		for n := range f.Nodes(Range{block.Start, block.End}) {
			fmt.Fprintf(&listing, "    v%d = %s\n", n.V, n)
		}
	}
	return listing.String()
}
