package report

import (
	"encoding/xml"
	"fmt"
	"io"

	"github.com/runswhen/runswhen/analysis/rules"
	"github.com/runswhen/runswhen/internal/syntax"
	"github.com/runswhen/runswhen/project/lint"
)

type junitReport struct {
	XMLName xml.Name   `xml:"testsuites"`
	Suite   junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// JUnit writes a test case for each finding. Errors and warnings fail, and hints are skipped.
func JUnit(w io.Writer, result *lint.Result) error {
	suite := junitSuite{Name: "runswhen", Errors: len(result.Unparsed)}
	for _, file := range result.Unparsed {
		test := junitCaseAt(file.Position, "parse")
		test.Error = &junitProblem{Message: file.Message}
		suite.Cases = append(suite.Cases, test)
	}
	for _, finding := range result.Findings {
		test := junitCaseAt(finding.Position, finding.Rule)
		if finding.Severity == rules.Hint {
			test.Skipped = &junitProblem{Message: finding.Message}
			suite.Skipped++
		} else {
			test.Failure = &junitProblem{Message: finding.Message, Type: string(finding.Severity), Text: withRelated(finding)}
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, test)
	}
	// Some CI servers take a report without tests for a broken one.
	if len(suite.Cases) == 0 {
		suite.Cases = []junitCase{{Name: "no findings", Class: "runswhen"}}
	}
	suite.Tests = len(suite.Cases)

	text, err := xml.MarshalIndent(junitReport{Suite: suite}, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return err
}

func junitCaseAt(position syntax.Position, name string) junitCase {
	return junitCase{Name: name + " at " + position.String(), Class: position.File, File: position.File, Line: position.Line}
}
