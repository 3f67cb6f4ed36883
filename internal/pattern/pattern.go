// Package pattern makes regular expressions that cost nothing until they are used, so that the program starts quickly.
package pattern

import (
	"regexp"
	"sync"
)

// Lazy gives a function that compiles the expression the first time that it is called.
func Lazy(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
