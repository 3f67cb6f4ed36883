package runtime

import (
	"net/netip"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/dop251/goja"
	"golang.org/x/net/idna"

	"github.com/runswhen/runswhen/internal/weburl"
)

// The natives for URLs, IP addresses, globs and the names of modules.
func init() {
	registerNatives(map[string]native{
		// parseURL(input[, base]) is an object with the properties of a URL, or null.
		"parseURL": func(r *realm, call goja.FunctionCall) goja.Value {
			var texts []string
			for _, argument := range call.Arguments {
				texts = append(texts, argument.String())
			}
			parsed, err := weburl.Parse(texts...)
			if err != nil {
				return goja.Null()
			}
			return r.ToValue(parsed)
		},
		// updateURL(href, property, value) is what parseURL would give after the assignment.
		"updateURL": func(r *realm, call goja.FunctionCall) goja.Value {
			parsed, err := weburl.Update(call.Argument(0).String(), call.Argument(1).String(), call.Argument(2).String())
			r.check(err)
			return r.ToValue(parsed)
		},
		"domainToUnicode": func(r *realm, call goja.FunctionCall) goja.Value {
			// A label that is not valid Punycode stays as it is.
			domain, _ := idna.ToUnicode(call.Argument(0).String())
			return r.vm.ToValue(domain)
		},
		// ipVersion(text) is 4, 6 or 0.
		"ipVersion": func(r *realm, call goja.FunctionCall) goja.Value {
			switch address, err := netip.ParseAddr(call.Argument(0).String()); {
			case err != nil:
				return r.vm.ToValue(0)
			case address.Is4():
				return r.vm.ToValue(4)
			}
			return r.vm.ToValue(6)
		},
		"builtinNames": func(r *realm, _ goja.FunctionCall) goja.Value { return r.stringArray(nodeModules) },
		// matchesGlob(path, pattern)
		"matchesGlob": func(r *realm, call goja.FunctionCall) goja.Value {
			return r.vm.ToValue(matchesGlob(call.Argument(0).String(), call.Argument(1).String()))
		},
	})
}

// matchesGlob follows the shell, where no wildcard matches the dot that starts a name.
func matchesGlob(name, pattern string) bool {
	patterns := strings.Split(pattern, "/")
	for part := range strings.SplitSeq(name, "/") {
		spellsOut := func(partPattern string) bool {
			return strings.HasPrefix(partPattern, ".") && doublestar.MatchUnvalidated(partPattern, part)
		}
		if strings.HasPrefix(part, ".") && part != "." && !slices.ContainsFunc(patterns, spellsOut) {
			return false
		}
	}
	return doublestar.MatchUnvalidated(pattern, path.Clean(name))
}
