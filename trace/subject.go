package trace

import "github.com/runswhen/runswhen/internal/syntax"

// Subject is the program that a trace or a predicted order is about.
type Subject struct {
	File string
	Host syntax.Host
	// Reason says why that host was assumed. A saved trace does not keep it.
	Reason string
}

// Subject names the program that was traced. Without an Entry, that is taken to be the first source.
func (t *Trace) Subject() Subject {
	if t.Entry == "" && len(t.Sources) > 0 {
		return Subject{File: t.Sources[0].File, Host: t.Host}
	}
	return Subject{File: t.Entry, Host: t.Host}
}

// Subject names the program that was explored. Without an Entry, that is taken to be the first file that printed.
func (e *Exploration) Subject() Subject {
	subject := Subject{File: e.Entry, Host: e.Host}
	for _, outcome := range e.Outcomes {
		for i := 0; subject.File == "" && i < len(outcome.Output); i++ {
			subject.File = outcome.Output[i].File
		}
	}
	return subject
}
