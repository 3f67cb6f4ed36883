package runtime

func (r *realm) installGaps() {}
