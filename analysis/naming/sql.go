package naming

import "github.com/runswhen/runswhen/internal/pattern"

var (
	scanningSQL = pattern.Lazy(`(?i)\b(like|glob|regexp|group\s+by|recursive|vacuum|reindex|integrity_check)\b`)
	selectSQL   = pattern.Lazy(`(?is)\bselect\b.*\bfrom\b`)
	joiningSQL  = pattern.Lazy(`(?i)\bjoin\b`)
	boundedSQL  = pattern.Lazy(`(?i)\b(where|limit)\b`)
)

// IsScanningSQL reports whether a statement reads whole tables, so that its time grows with them.
func IsScanningSQL(text string) bool {
	return scanningSQL().MatchString(text) || selectSQL().MatchString(text) && !boundedSQL().MatchString(text)
}

// IsJoiningSQL reports whether a statement reads several tables.
func IsJoiningSQL(text string) bool { return joiningSQL().MatchString(text) }
