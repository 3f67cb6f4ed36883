package syntax

import (
	"errors"
	"hash/maphash"
	"maps"
	"reflect"
	"sort"
	"strings"
	"sync"

	"github.com/ije/esbuild-internal/js_ast"
	"github.com/ije/esbuild-internal/logger"
)

// Edit replaces a span.
type Edit struct {
	Span Span
	Text string
}

// Apply gives text with the edits made. They are in source order, and do not overlap.
func Apply(text string, edits []Edit) string {
	var result strings.Builder
	end := int32(0)
	for _, edit := range edits {
		result.WriteString(text[end:edit.Span.Start])
		result.WriteString(edit.Text)
		end = edit.Span.End
	}
	result.WriteString(text[end:])
	return result.String()
}

// CheckEdits says why edits, as Apply takes them, must not be made: the result does not parse, or code outside them has
// another place in the tree. That happens where `else f().g()` becomes `else ;(await f()).g()`.
func (f *File) CheckEdits(edits []Edit) error {
	var before, after []Span
	shift, end := int32(0), int32(0)
	for _, edit := range edits {
		if edit.Span.Len() < 0 || !(Span{end, int32(len(f.Text))}).Covers(edit.Span) {
			return errors.New("the edits overlap")
		}
		start, length := edit.Span.Start+shift, int32(len(edit.Text))
		before, after = append(before, edit.Span), append(after, Span{start, start + length})
		shift, end = shift+length-edit.Span.Len(), edit.Span.End
	}
	edited, err := Parse(f.Path, Apply(f.Text, edits))
	if err != nil {
		return err
	}
	if !maps.Equal(outlineOf(f, before).places, outlineOf(edited, after).places) {
		return errors.New("the edits change the code around them")
	}
	return nil
}

// ListedStatements has the start of each statement that stands in a list, and not alone after `if (a)`, `else` or a label.
func (f *File) ListedStatements() map[int32]bool { return outlineOf(f, nil).listed }

// outline is a tree without the nodes that start in an edit.
type outline struct {
	edited []Span
	places map[uint64]int // counts the nodes by the hash of their place
	listed map[int32]bool // see ListedStatements
}

// place is where a node or one of its fields stands, in terms that edits do not change.
type place struct {
	parent  uint64
	kind    reflect.Type // of the node
	field   int          // its index, from 1
	stretch int          // how many edits come before it
	offset  int32        // from the last of these
}

var (
	placeSeed    = maphash.MakeSeed()
	fieldsByType sync.Map
)

// placedFields gives the indexes of a struct's fields that can hold a node or a position.
func placedFields(structure reflect.Type) (indexes []int) {
	if known, ok := fieldsByType.Load(structure); ok {
		return known.([]int)
	}
	for i := range structure.NumField() {
		field := structure.Field(i)
		kind := field.Type.Kind()
		if kind == reflect.Slice {
			kind = field.Type.Elem().Kind()
		}
		if field.IsExported() && (kind == reflect.Struct || kind == reflect.Pointer) {
			indexes = append(indexes, i)
		}
	}
	fieldsByType.Store(structure, indexes)
	return indexes
}

func startOf(loc reflect.Value) int32 { return int32(loc.Field(0).Int()) }

func outlineOf(file *File, edited []Span) outline {
	o := outline{edited, map[uint64]int{}, map[int32]bool{}}
	for _, script := range file.Scripts {
		for _, part := range script.AST.Parts {
			o.walk(reflect.ValueOf(part.Stmts), 0, false)
		}
	}
	return o
}

// walk uses reflection, because esbuild has no visitor. The fields of an edited node are no part of a place.
func (o *outline) walk(value reflect.Value, parent uint64, isEdited bool) {
	switch value.Kind() {
	case reflect.Pointer:
		o.walk(value.Elem(), parent, isEdited)
	case reflect.Slice:
		statements, _ := reflect.TypeAssert[[]js_ast.Stmt](value)
		for _, statement := range statements {
			o.listed[statement.Loc.Start] = true
		}
		for i := range value.Len() {
			o.walk(value.Index(i), parent, isEdited)
		}
	case reflect.Struct:
		switch value.Type() {
		case reflect.TypeFor[logger.Loc](): // such as the name of a property, or a closing bracket; zero where there is none
			if start := startOf(value); start > 0 {
				o.add(nil, start, parent, false)
			}
			return
		case reflect.TypeFor[js_ast.Stmt](), reflect.TypeFor[js_ast.Expr](), reflect.TypeFor[js_ast.Binding]():
			const data, loc = 0, 1
			o.node(value.Field(data).Elem(), startOf(value.Field(loc)), parent)
			return
		}
		for _, field := range placedFields(value.Type()) {
			if isEdited {
				o.walk(value.Field(field), parent, true)
			} else {
				o.walk(value.Field(field), maphash.Comparable(placeSeed, place{parent: parent, field: field + 1}), false)
			}
		}
	default:
	}
}

func (o *outline) node(data reflect.Value, start int32, parent uint64) {
	if !data.IsValid() {
		return
	}
	// esbuild has `export function` start at its second word, but `export async function` at its first.
	if function, ok := data.Interface().(*js_ast.SFunction); ok {
		start = function.Fn.Body.Loc.Start
	}
	_, isName := data.Interface().(*js_ast.EIdentifier)
	hash, isKept := o.add(data.Type(), start, parent, isName)
	o.walk(data, hash, !isKept)
}

// add counts what starts outside the edits, and gives its hash. What starts just after one may start before it in the other
// tree, as the sum does in `await a + b`; a name cannot.
func (o *outline) add(kind reflect.Type, start int32, parent uint64, isName bool) (hash uint64, isKept bool) {
	at := place{parent: parent, kind: kind, offset: start}
	at.stretch = sort.Search(len(o.edited), func(i int) bool { return o.edited[i].End > start })
	if at.stretch > 0 {
		at.offset -= o.edited[at.stretch-1].End
	}
	if at.stretch < len(o.edited) && o.edited[at.stretch].Start <= start || at.stretch > 0 && at.offset == 0 && !isName {
		return parent, false
	}
	hash = maphash.Comparable(placeSeed, at)
	o.places[hash]++
	return hash, true
}
