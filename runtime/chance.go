package runtime

import "math/rand/v2"

// seedsExplored is the number of sequences of Math.random that an exploration tries.
const seedsExplored = 32

// choose makes a choice that is not one between jobs. The reason says what any option but the first means.
func (r *realm) choose(options int, reason string) int {
	switch chooser := r.chooser.(type) {
	case nil:
		return 0
	case interface{ chooseFor(int, string) int }:
		return chooser.chooseFor(options, reason)
	default:
		return chooser.Choose(options)
	}
}

// random is Math.random. Its seed is a choice like any other, made at the first draw, so that an outcome can be replayed.
func (r *realm) random() float64 {
	if r.draws == nil {
		seed := r.choose(seedsExplored, "Math.random gives other numbers")
		r.draws = rand.New(rand.NewPCG(1+uint64(seed), 2))
	}
	return r.draws.Float64()
}
