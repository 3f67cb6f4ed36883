package runtime

import (
	"testing"

	"github.com/runswhen/runswhen/trace"
)

// BenchmarkRun runs in this process, so that a profile shows the engine.
func BenchmarkRun(b *testing.B) {
	for name, code := range map[string]string{
		"small":  `setTimeout(() => console.log('timer')); Promise.resolve().then(() => console.log('then')); console.log('sync')`,
		"awaits": `(async () => { for (let i = 0; i < 100_000; i++) await i })()`,
		"async":  `const add = async (a, b) => a + b; (async () => { for (let i = 0; i < 100_000; i++) await add(i, 1) })()`,
		"timers": `let count = 0; for (let i = 0; i < 100_000; i++) setTimeout(() => count++, i % 100)`,
		"sleeps": `(async () => { for (let i = 0; i < 100_000; i++) await new Promise((done) => setTimeout(done, 1)) })()`,
		"output": `for (let i = 0; i < 100_000; i++) console.log('line', i)`,
		"calls":  `const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2)); fib(25)`,
	} {
		b.Run(name, func(b *testing.B) {
			request := textRequest(b, "main.js", code).withDefaults()
			for b.Loop() {
				p := newProgram(request)
				if err := p.compileEntry(); err != nil {
					b.Fatal(err)
				}
				if result := newRealm(p, runOptions{}, func(trace.Output) {}).run(); result.Err != nil || result.ExitCode != 0 {
					b.Fatalf("%+v", result)
				}
			}
		})
	}
}
