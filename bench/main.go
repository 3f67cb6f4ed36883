// Command bench times runswhen beside its peers, in one run, and prints the results as Markdown.
//
//	go run ./bench [-work DIR] [-binary FILE] [-application DIR]… [SUITE…]
//
// Without a suite it runs all but eslint, which takes minutes. The targets are in lint, applications, server and shapes.
// It needs Node 24 and npm, and installs the peers and the packages that it lints into DIR.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// bench is the folder that the suites work in, with the binary under test.
type bench struct {
	work, binary string
	// given are the folders of the applications to lint.
	given []string
}

var suites = []struct {
	name string
	run  func(*bench)
}{
	{"lint", (*bench).lint}, {"applications", (*bench).applications}, {"server", (*bench).server}, {"shapes", (*bench).shapes},
	{"trace", (*bench).trace}, {"features", (*bench).features}, {"scale", (*bench).scale}, {"eslint", (*bench).eslint},
	{"costs", (*bench).costs}, {"record", (*bench).record},
}

func main() {
	log.SetFlags(0)
	work := flag.String("work", filepath.Join(os.TempDir(), "runswhen-bench"), "the folder for peers and inputs")
	parseOnly := flag.String("parse", "", "only parse the files in this folder, as the lint suite's baseline")
	b := new(bench)
	flag.StringVar(&b.binary, "binary", "", "the runswhen to measure, in place of one built from this tree")
	flag.Func("application", "the folder of an application with its packages installed; may be repeated", func(folder string) error {
		b.given = append(b.given, folder)
		return nil
	})
	flag.Parse()
	if *parseOnly != "" {
		parseAll(*parseOnly)
		return
	}
	var names []string
	for _, suite := range suites {
		names = append(names, suite.name)
	}
	for _, name := range flag.Args() {
		if !slices.Contains(names, name) {
			log.Fatalf("no suite %q; there are %s", name, strings.Join(names, ", "))
		}
	}

	b.work = must(filepath.Abs(*work))
	b.setUp()
	fmt.Printf("%s/%s, %d cores, %s, Node %s\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), output(".", "node", "--version"))
	for _, suite := range suites {
		if flag.NArg() == 0 && suite.name != "eslint" || slices.Contains(flag.Args(), suite.name) {
			suite.run(b)
		}
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func heading(title string, columns ...string) {
	fmt.Printf("\n### %s\n\n", title)
	row(columns...)
	fmt.Println(strings.Repeat("|---", len(columns)) + "|")
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }
