package runtime

import "math/rand/v2"

// seedsExplored is the number of sequences of Math.random that an exploration tries.
const seedsExplored = 32

// seedChooser is a Chooser that picks the seed otherwise than it picks an order.
type seedChooser interface {
	chooseSeed() int
}

// random is Math.random. Its seed is a choice like any other, made at the first draw, so that an outcome can be replayed.
func (r *realm) random() float64 {
	if r.draws == nil {
		seed := 0
		if seeder, ok := r.chooser.(seedChooser); ok {
			seed = seeder.chooseSeed()
		} else if r.chooser != nil {
			seed = r.chooser.Choose(seedsExplored)
		}
		r.draws = rand.New(rand.NewPCG(1+uint64(seed), 2))
	}
	return r.draws.Float64()
}
