package naming

import "regexp"

var (
	scanningSQL = regexp.MustCompile(`(?i)\b(like|glob|regexp|group\s+by|recursive|vacuum|reindex|integrity_check)\b`)
	selectSQL   = regexp.MustCompile(`(?is)\bselect\b.*\bfrom\b`)
	joiningSQL  = regexp.MustCompile(`(?i)\bjoin\b`)
	boundedSQL  = regexp.MustCompile(`(?i)\b(where|limit)\b`)
)

// IsScanningSQL reports whether a statement reads whole tables, so that its time grows with them.
func IsScanningSQL(text string) bool {
	return scanningSQL.MatchString(text) || selectSQL.MatchString(text) && !boundedSQL.MatchString(text)
}

// IsJoiningSQL reports whether a statement reads several tables.
func IsJoiningSQL(text string) bool { return joiningSQL.MatchString(text) }
