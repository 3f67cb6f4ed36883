package order_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/runswhen/runswhen/analysis/order"
)

// listMembers prints a test for each member that the language's own objects have in a real Node.
const listMembers = `
const globals = Object.getOwnPropertyNames(require('node:vm').runInNewContext('globalThis')).filter((name) => name !== 'console');
const owners = globals.flatMap((name) => (name === 'globalThis' ? [] : [name, name + '.prototype'])).concat(
  ['[].values()', 'new Map().keys()', 'new Set().keys()', '"a"[Symbol.iterator]()', '(function* () {})()', '(async function* () {})()',
   '(async () => {})', '(function* () {})', '(async function* () {})'].map((made) => 'Object.getPrototypeOf(' + made + ')'),
  'Object.getPrototypeOf(Object.getPrototypeOf((async function* () {}).prototype))');
for (const name of globals) console.log(JSON.stringify(name) + ' in globalThis');
for (const owner of owners) {
  const object = owner.startsWith('undefined') ? undefined : eval(owner);
  if (Object(object) !== object) continue;
  for (const key of Reflect.ownKeys(object)) console.log((typeof key === 'symbol' ? key.description : JSON.stringify(key)) + ' in ' + owner);
}`

// A member that the interpreter lacks would be predicted to be undefined, and a call of it to crash.
func TestNoBuiltInIsTakenToBeAbsent(t *testing.T) {
	t.Parallel()
	listed, err := exec.Command(needNode(t), "-e", listMembers).Output()
	tests := strings.Split(strings.TrimSpace(string(listed)), "\n")
	if err != nil || len(tests) < 500 {
		t.Fatalf("Node lists %d members: %v", len(tests), err)
	}
	for _, test := range tests {
		prediction := order.Predict(lower(t, "main.cjs", fmt.Sprintf("console.log(%s)", test)), nil, order.Options{})
		if why := contradiction(prediction, []string{"true"}); why != "" {
			t.Errorf("%s: %s", test, why)
		}
	}
}

func TestACrashIsCertainOnlyOnAKnownHost(t *testing.T) {
	file := lower(t, "main.js", "const title = document.title;\nconsole.log('after');")
	if known := order.Predict(file, nil, order.Options{}); known.Ending == "" || !known.Complete {
		t.Errorf("in Node:\n%s", render(known))
	}
	guessed := order.Predict(file, nil, order.Options{HostGuessed: true})
	if guessed.Ending != "" || len(lines(guessed, true)) != 0 || len(lines(guessed, false)) != 1 {
		t.Errorf("on a guessed host:\n%s", render(guessed))
	}
}
