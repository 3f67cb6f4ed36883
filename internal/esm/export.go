package esm

import (
	"iter"
	"slices"
)

// Reexported gives a module, and then once each module that it reaches through `export * from`, nearest first.
// Stars lists those that one module names. They may form a circle.
func Reexported[M comparable](module M, stars func(M) []M) iter.Seq[M] {
	return func(yield func(M) bool) {
		for found, i := []M{module}, 0; i < len(found) && yield(found[i]); i++ {
			for _, next := range stars(found[i]) {
				if !slices.Contains(found, next) {
					found = append(found, next)
				}
			}
		}
	}
}

// PassesThroughStar reports whether `export * from` hands a name on. It leaves out what stands for the whole module.
func PassesThroughStar(name string) bool { return name != "default" && name != "module.exports" }

// Export looks a name up in a module, and behind its `export * from`. Own finds what one module exports by itself.
func Export[M comparable, E any](module M, name string, stars func(M) []M, own func(M) (E, bool)) (export E, found bool) {
	for each := range Reexported(module, stars) {
		if export, found = own(each); found || !PassesThroughStar(name) {
			break
		}
	}
	return export, found
}
