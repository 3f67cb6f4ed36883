package program

import (
	"errors"
	"fmt"
	"strings"

	"github.com/runswhen/runswhen/internal/pattern"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/runtime"
)

var (
	firstName = pattern.Lazy(`^[\pL_$][\pL\pN_$]*`)
	onlyNames = pattern.Lazy(`^[\pL_$][\pL\pN_$.]*$`)
)

// ParseCall reads EXPRESSION[@end]. A bare name is a call without arguments.
func ParseCall(text string) (runtime.Call, error) {
	expression, atEnd := strings.CutSuffix(strings.TrimSpace(text), "@end")
	if onlyNames().MatchString(expression) {
		expression += "()"
	}
	call := runtime.Call{Text: expression, Name: firstName().FindString(expression), AtEnd: atEnd}
	_, err := syntax.Parse("call.cjs", "function call() {"+call.Code()+"}")
	if _, ok := errors.AsType[*syntax.Error](err); ok {
		return call, fmt.Errorf("%q is not a JavaScript expression; write a call, as in 'getUser(1)' or 'total()@end'", text)
	}
	return call, err
}
