package catalog

import (
	"strings"

	"github.com/runswhen/runswhen/internal/syntax"
)

// addTesting adds the test runners and their fake timers. The calls that install those are in FakeClockNames.
func (t *table) addTesting() {
	const expectation, eventually, clock = "test.Expectation#", "test.AsyncExpectation#", "test.Clock#"
	t.add(eventually, AnyKey, pending)
	t.alias(eventually, "not", eventually)
	t.instance(expectation, "")
	t.alias(expectation, "resolves rejects", eventually)
	t.add(clock, "advanceTimersByTimeAsync advanceTimersToNextTimerAsync runAllTimersAsync runOnlyPendingTimersAsync "+
		"tickAsync nextAsync runAllAsync runToLastAsync", pending)

	// Jest and Mocha call a suite at once. Vitest collects it once the file has run.
	suite := decided(Last, "runs as a suite · while the runner collects the tests, before any test in it")
	test := decided(Second|Third, "runs as a test · when the runner comes to it, and the runner waits for its promise")
	hook := decided(First, "runs as a hook · when the runner comes to it, and the runner waits for its promise")
	suite.Repeats, test.Repeats, test.Traits = false, false, OrData
	// Any value may stand there, so it is no callback of expect's own.
	expect := API{Returns: expectation, Other: new(decided(First, "runs inside the matcher · toThrow calls it at once, and most matchers not at all"))}
	expect.Other.Traits = OrData
	mocked := decided(First, "runs on demand · inside a call of the mock")
	t.add(clock, "fn", mocked)
	t.add("#", "throws doesNotThrow rejects doesNotReject", API{When: Now, Callbacks: First, Traits: OrData | OpenEnded | OfAssertion})
	t.add("#", "mockImplementation mockImplementationOnce callsFake", mocked)
	for _, owner := range []string{"", "vitest", "@jest/globals"} {
		if owner != "" {
			t.addPackage(owner, API{})
		}
		t.add(owner, "describe", suite)
		t.add(owner, "it test", test)
		t.addModifiers(owner, "only concurrent", test)
		t.add(owner, "beforeAll afterAll beforeEach afterEach", hook)
		t.add(owner, "expect", expect)
		t.add(owner, "jest vi", API{base: t.rows[clock]})
	}
	for module, install := range map[string]string{"sinon": "useFakeTimers", "@sinonjs/fake-timers": "install"} {
		t.addPackage(module, API{})
		t.add(module, install, API{Returns: clock})
	}
	t.addTestingLibrary()

	t.host = syntax.Node
	t.addModule("node:test", test)
	t.add("node:test", "describe suite", suite)
	t.add("node:test", "it test", test)
	t.addModifiers("node:test", "only", test)
	t.add("node:test", "mock", API{})
	t.add("node:test.mock", "fn", mocked)
	mocked.Callbacks, mocked.Traits = Third, OrData
	t.add("node:test.mock", "method", mocked)
	t.add("node:test", "before after beforeEach afterEach", hook)
	t.addPlaywright(eventually)
	t.host = ""
}

// addModifiers adds `it.skip`, and the forms such as `it.only` that leave a test to run.
func (t *table) addModifiers(module, running string, test API) {
	skipped := test
	skipped.Subject = "never runs · the runner skips it"
	for _, name := range []string{"it", "test"} {
		owner := strings.TrimPrefix(module+"."+name, ".")
		t.add(owner, running, test)
		t.add(owner, "skip", skipped)
	}
}

func (t *table) addTestingLibrary() {
	waitFor := decided(First, "runs now, and again later · until it stops throwing, or time is up")
	waitFor.Promise = true
	for _, name := range []string{"dom", "react", "vue"} {
		module := "@testing-library/" + name
		t.addPackage(module, API{})
		t.add(module, "waitFor", waitFor)
		t.add(module, "waitForElementToBeRemoved", pending)
		t.add(module, "screen", API{})
		t.add(module+".screen", "findByText findByRole findByTestId findByLabelText findByPlaceholderText findAllByText findAllByRole", pending)
	}
	// Only the versions that have setup give promises.
	t.add("test.User#", "click dblClick hover type keyboard clear tab selectOptions upload paste", pending)
	t.addPackage("@testing-library/user-event", API{})
	t.add("@testing-library/user-event", "setup", API{Returns: "test.User#"})
}

func (t *table) addPlaywright(eventually string) {
	const module, expectation, page, locator = "@playwright/test", "playwright.Expectation#", "playwright.Page#", "playwright.Locator#"
	t.instance(expectation, "test.Expectation#")
	// These retry until the page agrees. The others, such as toBe, give no promise.
	t.add(expectation, "toBeVisible toBeHidden toBeAttached toBeChecked toBeDisabled toBeEnabled toBeEditable toBeEmpty toBeFocused "+
		"toBeOK toContainText toHaveText toHaveValue toHaveAttribute toHaveClass toHaveCount toHaveCSS toHaveTitle toHaveURL "+
		"toHaveScreenshot toPass", pending)
	t.alias(expectation, "not", expectation)
	t.instance(page, EmitterInstance)
	t.add(page, "goto reload goBack close waitForURL waitForSelector waitForLoadState waitForResponse title content", pending)
	t.add(locator, "count waitFor", pending)
	t.add(locator, "first last nth filter", API{Returns: locator})
	for _, owner := range []string{page, locator} {
		t.add(owner, "click dblclick fill press check uncheck hover selectOption setInputFiles screenshot "+
			"textContent innerText inputValue getAttribute isVisible isChecked isEnabled", pending)
		t.add(owner, "locator getByRole getByText getByLabel getByTestId getByPlaceholder", API{Returns: locator})
	}
	t.add("playwright.Fixtures#", "page", API{base: t.rows[page]})

	t.addPackage(module, API{})
	test := *t.rows["vitest.test"]
	test.Params = []string{"playwright.Fixtures#"}
	t.add(module, "test", test)
	t.add(module, "expect", API{Returns: expectation})
	t.add(module+".expect", "poll", API{Returns: eventually})
	t.addTypes(module, "Page", page)
	t.addTypes(module, "Locator", locator)
}
