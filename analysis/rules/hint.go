package rules

// hintIf lowers a finding whose fault is real, but may never do harm.
func (f *Finding) hintIf(isSlight bool) *Finding {
	if isSlight {
		f.Severity = Hint
	}
	return f
}
