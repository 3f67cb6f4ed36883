package ir

import "iter"

// userIndex lists, for each value, the instructions that read it: users[starts[v]:starts[v+1]].
type userIndex struct {
	starts []int32
	users  []Value
}

// Users yields the instructions that have n among their Operands, in order, once for each time that they do.
func (n Node) Users() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		f := n.Fn
		if f == nil {
			return
		}
		f.usersOnce.Do(f.indexUsers)
		for _, v := range f.users.users[f.users.starts[n.V]:f.users.starts[n.V+1]] {
			if !yield(Node{f, v}) {
				return
			}
		}
	}
}

// User is the first instruction that reads n, or the zero Node. Most values have just one.
func (n Node) User() Node {
	for user := range n.Users() {
		return user
	}
	return Node{}
}

func (f *Func) indexUsers() {
	// Counted two places on, so that filling the lists leaves each start in its own place.
	starts := make([]int32, len(f.Code)+2)
	for user := range f.All() {
		for operand := range user.Operands() {
			starts[operand.V+2]++
		}
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	users := make([]Value, starts[len(starts)-1])
	for user := range f.All() {
		for operand := range user.Operands() {
			users[starts[operand.V+1]] = user.V
			starts[operand.V+1]++
		}
	}
	f.users = userIndex{starts, users}
}
