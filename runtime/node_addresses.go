package runtime

import (
	"net/netip"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/dop251/goja"
	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/idna"
)

// The natives for URLs, IP addresses, globs and the names of modules.
func init() {
	registerNatives(map[string]native{
		// parseURL(input[, base]) is an object with the properties of a URL, or null.
		"parseURL": func(r *realm, call goja.FunctionCall) goja.Value {
			parsed, err := whatwg.Parse(call.Arguments[len(call.Arguments)-1].String())
			if err == nil && len(call.Arguments) > 1 {
				parsed, err = parsed.Parse(call.Argument(0).String())
			}
			if err != nil {
				return goja.Null()
			}
			return r.partsOfURL(parsed)
		},
		// updateURL(href, property, value) is what parseURL would give after the assignment.
		"updateURL": func(r *realm, call goja.FunctionCall) goja.Value {
			parsed, err := whatwg.Parse(call.Argument(0).String())
			r.check(err)
			urlSetters[call.Argument(1).String()](parsed, call.Argument(2).String())
			return r.partsOfURL(parsed)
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

var urlSetters = map[string]func(*whatwg.Url, string){
	"protocol": (*whatwg.Url).SetProtocol,
	"username": (*whatwg.Url).SetUsername,
	"password": (*whatwg.Url).SetPassword,
	"host":     (*whatwg.Url).SetHost,
	"hostname": (*whatwg.Url).SetHostname,
	"port":     (*whatwg.Url).SetPort,
	"pathname": (*whatwg.Url).SetPathname,
	"search":   (*whatwg.Url).SetSearch,
	"hash":     (*whatwg.Url).SetHash,
}

func (r *realm) partsOfURL(u *whatwg.Url) goja.Value {
	return r.ToValue(map[string]any{
		"href": u.Href(false), "origin": originOfURL(u), "protocol": u.Protocol(),
		"username": u.Username(), "password": u.Password(), "host": u.Host(), "hostname": u.Hostname(), "port": u.Port(),
		"pathname": u.Pathname(), "search": u.Search(), "hash": u.Hash(),
	})
}

func originOfURL(u *whatwg.Url) string {
	if u.Scheme() == "blob" {
		if inner, err := whatwg.Parse(u.Pathname()); err == nil && strings.HasPrefix(inner.Scheme(), "http") {
			return originOfURL(inner)
		}
	}
	if !u.IsSpecialScheme() || u.Scheme() == "file" {
		return "null"
	}
	return u.Protocol() + "//" + u.Host()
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
