package hostlib

import (
	"errors"
	"strings"

	"github.com/runswhen/runswhen/internal/hostlib/markup"
)

// ErrUnknownArgument is what a native that only computes returns when the engine does not know one of its arguments.
// Such an engine takes the result to be unknown too.
var ErrUnknownArgument = errors.New("an argument of the native is not known")

func (r *Realm[V]) pageNative(name string) native[V] {
	switch name {
	case "parseHTML": // parseHTML(page) or parseHTML(fragment, contextTag) returns the nodes in tree order.
		return parseHTML[V]
	case "isEmptyText": // isEmptyText(text) is false for a text that the engine does not know, so the tree stays known.
		return func(args arguments[V]) (any, error) { return args.data(0) == "", nil }
	case "hasLineBreak": // hasLineBreak(text) is false for such a text too.
		return func(args arguments[V]) (any, error) { return strings.Contains(args.text(0), "\n"), nil }
	case "parseSelector": // parseSelector(selector) returns markup.Selector's fields, and isValid.
		return parseSelector[V]
	case "matchSelector": // matchSelector(selector, rows) returns the indexes of the rows that match.
		return matchSelector[V] // A row is [parent's index or -1, tag, name, value, name, value…].
	}
	return nil
}

func (a arguments[V]) knownText(index int) (string, error) {
	text, known := a.data(index).(string)
	if !known {
		return "", ErrUnknownArgument
	}
	return text, nil
}

func parseHTML[V any](args arguments[V]) (any, error) {
	text, err := args.knownText(0)
	if err != nil {
		return nil, err
	}
	var nodes []markup.Node
	if context := args.text(1); context != "" {
		nodes, err = markup.ParseFragment(text, context)
	} else {
		nodes, err = markup.ParsePage(text)
	}
	return listOf(nodes, nodeData), err
}

func nodeData(node markup.Node) any {
	data := map[string]any{"depth": node.Depth, "type": int(node.Type), "name": node.Name, "data": node.Text}
	if node.Type == markup.ElementNode {
		data["namespace"], data["attributes"] = node.Namespace, listOf(node.Attributes, attributeData)
	}
	if origin := node.Origin; origin != nil {
		handlers := map[string]any{}
		for name, code := range origin.Handlers {
			handlers[name] = map[string]any{"text": code.Text, "offset": code.Offset}
		}
		data["origin"] = map[string]any{
			"tag": origin.Tag, "text": origin.Script.Text, "offset": origin.Script.Offset, "handlers": handlers,
		}
	}
	return data
}

func attributeData(attribute markup.Attribute) any { return []any{attribute.Name, attribute.Value} }

func parseSelector[V any](args arguments[V]) (any, error) {
	text, err := args.knownText(0)
	if err != nil {
		return nil, err
	}
	selector, err := markup.ParseSelector(text)
	if lacking, ok := errors.AsType[markup.LackingError](err); ok {
		return map[string]any{"lacking": lacking.Feature}, nil
	}
	if err != nil {
		return map[string]any{"isValid": false}, nil //nolint:nilerr // the page throws its own SyntaxError
	}
	return map[string]any{
		"isValid": true, "isSimple": selector.IsSimple, "chain": listOf(selector.Chain, partsData),
		"attributes": listOf(selector.Attributes, asData), "states": listOf(selector.States, asData),
	}, nil
}

func partsData(parts markup.Parts) any {
	data := map[string]any{
		"tag": parts.Tag, "classes": listOf(parts.Classes, asData), "attributes": listOf(parts.Attributes, attributeData),
	}
	if parts.ID != "" {
		data["id"] = parts.ID
	}
	return data
}

func matchSelector[V any](args arguments[V]) (any, error) {
	selector, err := markup.ParseSelector(args.text(0))
	if err != nil {
		return nil, err
	}
	var elements []markup.Element
	for _, each := range args.engine.Elements(args.value(1)) {
		row := arguments[V]{args.engine, args.engine.Elements(each)}
		element := markup.Element{Parent: row.integer(0), Tag: row.text(1)}
		for i := 2; i < len(row.values); i += 2 {
			value, err := row.knownText(i + 1)
			if err != nil {
				return nil, err
			}
			element.Attributes = append(element.Attributes, markup.Attribute{Name: row.text(i), Value: value})
		}
		elements = append(elements, element)
	}
	return listOf(selector.Match(elements), asData), nil
}

func listOf[T any](items []T, convert func(T) any) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = convert(item)
	}
	return list
}

func asData[T any](item T) any { return item }
