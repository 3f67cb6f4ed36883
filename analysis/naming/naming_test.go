package naming

import (
	"slices"
	"strings"
	"testing"
)

func TestConventionsMatchWholeWords(t *testing.T) {
	for _, test := range []struct {
		convention Convention
		yes, no    string
	}{
		{Lock, "lock acquireLock write_lock #mutex DBLock LOCK takeLock2", "fetchBlock clock returnValue blocked"},
		{Router, "app userRouter api_routes", "mapper routerTable snapp"},
		{StartUp, "init _initPlayer start2", "runtime reinit loader"},
		{UniqueKey, "id _id URL", "userId valid"},
	} {
		for name := range strings.FieldsSeq(test.yes + " " + test.no) {
			if want := slices.Contains(strings.Fields(test.yes), name); test.convention.Matches(name) != want {
				t.Errorf("%s among %v: want %v", name, test.convention.words, want)
			}
		}
	}
}
