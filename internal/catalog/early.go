package catalog

import (
	"net/netip"
	"strings"
)

// MayEndWithoutIO reports whether a call of an API that usually waits for I/O may have its answer at once, or in the
// next tick. An argument is nil (undefined), a bool, a float64 or a string where it is known, and anything else where not.
func (a *API) MayEndWithoutIO(args []any) bool {
	arg := func(index int) any {
		if index < len(args) {
			return args[index]
		}
		return nil
	}
	text, isText := arg(0).(string)
	owner, _, _ := strings.Cut(strings.Replace(a.Name, "/", ".", 1), ".")
	switch _, isBool := arg(0).(bool); {
	case owner == "dns":
		// An address needs no look-up.
		_, notAddress := netip.ParseAddr(text)
		return !isText || text == "" || notAddress == nil
	case owner == "fetch":
		scheme, _, hasScheme := strings.Cut(text, ":")
		return isText && hasScheme && !strings.ContainsAny(scheme, "/?#") && !strings.HasPrefix(strings.ToLower(scheme), "http")
	case owner == "crypto":
		// randomInt draws on a cache of random bytes.
		return arg(0) == 0.0 || a.ShortName() == "randomInt"
	case a.Name == "fs.read":
		return arg(3) == 0.0
	case a.Has(WritesAnyFile):
		// It refuses what is no path before it starts.
		return arg(0) == nil || isBool || strings.ContainsRune(text, 0)
	}
	return false
}
