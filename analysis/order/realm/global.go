package realm

import (
	"maps"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/order/interp"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/hostlib"
	"github.com/runswhen/runswhen/internal/suggest"
	"github.com/runswhen/runswhen/internal/syntax"
)

// global supplies the host's globals.
func (r *realm) global(name string) (value, bool) {
	api, host := catalog.Global(name), catalog.HostOfGlobal(name)
	if api == catalog.GlobalObject() && (host == r.Host || host == "" && r.Host == syntax.Browser) {
		return r.m.Global, true
	}
	export, ok := hostlib.Globals(r.Host)[name]
	switch {
	case !ok:
		return nil, false
	case !isFollowed(export.Module), strings.HasPrefix(export.Module, "web/dom/") && !r.knowsPage():
		return r.apiValue(name, api), true
	}
	return r.must(r.library.Load(export)), true
}

// Undeclared implements interp.Host.
func (r *realm) Undeclared(name string) (value, bool) {
	if host := catalog.HostOfGlobal(name); host != "" && host != r.Host && r.Function == nil {
		return nil, false
	}
	if api := catalog.Global(name); api != nil {
		return r.apiValue(name, api), true
	}
	if name != "" && name[0] < 0x80 && r.likelyMeant(name) == "" {
		r.Assume(name + " is defined elsewhere.")
	}
	return interp.NewForeign(name), true
}

// ReadUndeclared implements interp.Host.
func (r *realm) ReadUndeclared(name string) value {
	found, exists := r.Undeclared(name)
	unknown, _ := found.(*interp.Unknown)
	speculating, _ := r.m.Speculating()
	switch {
	case !exists && r.Bundled:
		r.mayBeUndefined(name, "is not in a browser, unless the build replaces it, as it does process.env.NODE_ENV")
		return interp.NewForeign(name)
	case !exists && !r.HostGuessed:
		r.m.ThrowError("ReferenceError", name+" is not defined")
	case !exists:
		r.mayBeUndefined(name, "belongs to the other host, and this file's host is only a guess")
		return interp.NewForeign(name)
	case unknown == nil || !unknown.Foreign || slices.Contains(r.present, name):
	case r.likelyMeant(name) != "":
		r.mayBeUndefined(name, "is declared nowhere, and may be a slip for "+r.likelyMeant(name))
	case r.m.InTry() || !speculating && r.Function == nil:
		// A whole program may also handle the error far from where it is thrown.
		r.MayFail(name)
		r.present = append(r.present, name)
	}
	return found
}

// mayBeUndefined follows both outcomes of reading a name, even where nothing catches the error.
func (r *realm) mayBeUndefined(name, why string) {
	if slices.Contains(r.present, name) {
		return
	}
	r.gap(Gap{Site: r.here(), Cause: "unknown name", Hides: true, Message: name + " " + why + ", so this may throw a ReferenceError"})
	if r.choose(2) == 1 {
		r.m.ThrowError("ReferenceError", name+" is not defined")
	}
	r.present = append(r.present, name)
}

// likelyMeant gives a name of the file's, the host's or the language's that is one slip from an undeclared one, or "".
func (r *realm) likelyMeant(name string) string {
	file := r.here().File
	if meant, ok := r.meant[name]; ok || file == nil {
		return meant
	}
	var known []string
	for _, variable := range file.Vars {
		if variable.Owner != nil {
			known = append(known, variable.Name)
		}
	}
	known = slices.Concat(known, slices.Sorted(maps.Keys(hostlib.Globals(r.Host))), interp.GlobalNames())
	r.meant[name] = suggest.Slip(name, known)
	return r.meant[name]
}
