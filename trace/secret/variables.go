package secret

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/runswhen/runswhen/trace"
)

const ellipsis = "…"

// stringOf reads a preview of a string, which may be only its start.
func stringOf(preview string) (text string, isCut, isString bool) {
	if !strings.HasPrefix(preview, `"`) {
		return "", false, false
	}
	text, err := strconv.Unquote(preview)
	if err != nil {
		text = preview[1:] // the key of a Map, cut after it was quoted
	}
	text, isCut = strings.CutSuffix(text, ellipsis)
	return text, isCut, true
}

// eachVariable visits variables and properties. An heir is in an object that has a secret's name, as in credentials.user.
func eachVariable(t *trace.Trace, visit func(variable *trace.Variable, isProperty, isNamed, isHeir bool)) {
	secretNames := map[string]bool{}
	isNamed := func(name string) bool {
		is, ok := secretNames[name]
		if !ok {
			is = isSecretName(name)
			secretNames[name] = is
		}
		return is
	}
	inherits := make([]bool, len(t.Objects)+1)
	var bequeath func(variables []trace.Variable, toAll bool)
	bequeath = func(variables []trace.Variable, toAll bool) {
		for _, variable := range variables {
			if id := variable.Object; id != 0 && !inherits[id] && (toAll || isNamed(variable.Name)) {
				inherits[id] = true
				bequeath(t.Objects[id-1].Properties, true)
			}
		}
	}
	for _, scope := range t.Scopes {
		bequeath(scope, false)
	}
	for _, object := range t.Objects {
		bequeath(object.Properties, false)
	}
	for _, scope := range t.Scopes {
		for i := range scope {
			visit(&scope[i], false, isNamed(scope[i].Name), false)
		}
	}
	for id, object := range t.Objects {
		for i := range object.Properties {
			visit(&object.Properties[i], true, isNamed(object.Properties[i].Name), inherits[id+1])
		}
	}
}

func (h *hider) learnVariables(t *trace.Trace) {
	const mostNamed = 1000 // each is compared with every literal
	seen := map[string]bool{}
	eachVariable(t, func(variable *trace.Variable, _, isNamed, isHeir bool) {
		text, isCut, isString := stringOf(variable.Value)
		if isString && isNamed && len(h.named) < mostNamed {
			h.named[text] = isCut
		}
		switch {
		case isString && (isNamed || isHeir && len(text) >= distinctive), isNamed && isLongNumber(variable.Value):
			h.learn(cmp.Or(text, numberOf(variable.Value)))
		case isString && !seen[text]:
			seen[text] = true
			h.learnSpans(text, credentialsIn(text, false))
		}
	})
}

// numberOf gives the digits of a preview of a whole number or a BigInt, and "" for any other.
func numberOf(preview string) string {
	if digits := strings.TrimRight(preview, "n"+ellipsis); isDigits(digits) {
		return digits
	}
	return ""
}

// isLongNumber reports whether a number could be a PIN or an account's.
func isLongNumber(preview string) bool { return len(numberOf(preview)) >= shortestSought }

func (h *hider) hideVariables(t *trace.Trace) {
	type question struct {
		preview  string
		length   int
		isSecret bool
	}
	values, keys := map[question]string{}, map[string]string{}
	eachVariable(t, func(variable *trace.Variable, isProperty, isNamed, isHeir bool) {
		asked := question{variable.Value, variable.Length, isNamed || isHeir}
		if _, ok := values[asked]; !ok {
			values[asked] = h.hideValue(asked.preview, asked.length, asked.isSecret)
		}
		if variable.Value = values[asked]; isProperty {
			if _, ok := keys[variable.Name]; !ok {
				keys[variable.Name] = h.hideKey(variable.Name)
			}
			variable.Name = keys[variable.Name]
		}
	})
}

// hideValue gives what to show for a preview. wholeLength is that of a string that was cut, where it is known.
func (h *hider) hideValue(preview string, wholeLength int, isSecret bool) string {
	text, isCut, isString := stringOf(preview)
	if !isString {
		return h.hideOther(preview, isSecret)
	}
	if shown, ok := h.showable(text, isCut); ok && (!isSecret || !hasWord(text)) {
		if shown == text {
			return preview
		}
		if isCut {
			shown += ellipsis
		}
		return strconv.Quote(shown)
	}
	h.hidden[text] = true
	switch {
	case wholeLength > 0:
		return markerOf(fmt.Sprint(wholeLength))
	case isCut:
		return markerOf(fmt.Sprint("over ", length(text)))
	}
	return marker(text)
}

// hideOther is for numbers, and for the names of functions, classes and symbols, which a program can compute.
func (h *hider) hideOther(preview string, isSecret bool) string {
	digits := numberOf(preview)
	switch {
	case digits == "":
		return h.hideInProse(preview)
	case isLongNumber(preview) && (isSecret || h.known.all[digits] || h.private.values[digits] && !h.public.has(digits)):
		h.hidden[digits] = true
		return marker(digits)
	}
	return preview
}

// showable gives a string without the secrets that can be found in it. It fails if the rest may be made of one.
func (h *hider) showable(text string, isCut bool) (shown string, ok bool) {
	if h.known.all[text] {
		return "", false
	}
	secrets := h.secretsIn(text)
	if isCut && covers(secrets, span{len(text) - 1, len(text)}) {
		return "", false // its length is not known
	}
	if h.isWary() && !h.public.literals[text] {
		// A whole string from a file is hidden although each of its words is harmless: ADMIN=root
		if hasWord(text) && h.private.has(text) {
			return "", false
		}
		for word := range wordsIn(text) {
			switch {
			case covers(secrets, word) || h.isExplained(word.of(text)):
			case isCut && word.end == len(text) && word.start > 0:
				return h.showable(text[:word.start], false) // half a word is never public
			default:
				return "", false
			}
		}
	}
	return h.replace(text, secrets, marker), true
}

func covers(spans []span, inner span) bool {
	for _, each := range spans {
		if each.start <= inner.start && inner.end <= each.end {
			return true
		}
	}
	return false
}

// hideKey is for the name of a property, which may be data: sessions[token].
func (h *hider) hideKey(name string) string {
	text, _, isString := stringOf(name)
	if !isString {
		text = strings.TrimSuffix(name, ellipsis)
	}
	// DB_HOST in a parsed .env file, and a header's name, say what was hidden.
	switch {
	case isName(text) && (h.public.has(text) || !h.known.all[text] && (h.private.names[text] || !h.private.has(text))):
		return name
	case isDigits(text):
		return h.hideOther(text, false)
	case isString:
		return h.hideValue(name, 0, false)
	}
	return strings.Trim(h.hideValue(strconv.Quote(name), 0, false), `"`)
}

// isName reports whether text has only letters and what joins them. With a digit, it is more likely an ID or a key.
func isName(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune("_$-", r) })
}
