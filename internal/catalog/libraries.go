package catalog

import "strings"

// addLibraries adds the packages whose job is to call functions: lodash, async, RxJS and Bluebird.
func (t *table) addLibraries() {
	t.host = ""
	t.addLodash()
	t.addAsync()
	t.addRxJS()
	t.addBluebird()
}

func (t *table) addLodash() {
	const lodash, chain = "lodash", "lodash#"
	t.addPackage(lodash, API{Returns: chain})
	t.add(lodash, "chain", API{Returns: chain})
	lazy := decided(First, "runs on demand · a lodash chain calls it when its value is asked for, which an unchained each or find does at once")
	lazy.Traits, lazy.Returns = OrData, chain
	for _, family := range []struct {
		names   string
		results Results
		returns string
	}{
		{"each forEach eachRight forEachRight forOwn forOwnRight forIn forInRight", Ignored, ""},
		{"map times", Collected, ArrayInstance},
		{"flatMap flatMapDeep", Flattened, ArrayInstance},
		{"filter reject partition takeWhile takeRightWhile dropWhile dropRightWhile", Tested, ArrayInstance},
		{"some every find findLast findIndex findLastIndex findKey findLastKey pickBy omitBy", Tested, ""},
		{"reduce reduceRight", Accumulated, ""},
		{"groupBy keyBy countBy mapKeys", Converted, ""},
		{"sortBy orderBy uniqBy uniqWith sortedUniqBy", NotIterated, ArrayInstance},
		{"mapValues transform sumBy minBy maxBy meanBy invertBy cloneWith cloneDeepWith tap thru", NotIterated, ""},
	} {
		row := iterating(Second, family.results, family.returns)
		row.Traits = OrData // `_.map(users, 'name')`
		t.add(lodash, family.names, row)
		t.add(chain, family.names, lazy)
	}
	t.add(lodash, "attempt", API{When: Now, Callbacks: First})
	t.add(lodash, "remove", API{When: Now, Callbacks: Second, Repeats: true, Results: Tested, Traits: OrData, Returns: ArrayInstance})
	t.add(lodash, "mergeWith assignWith isEqualWith isMatchWith zipWith update differenceBy differenceWith unionBy unionWith "+
		"intersectionBy intersectionWith xorBy xorWith", API{When: Now, Callbacks: Last, Repeats: true, Traits: OrData})
	t.add(lodash, "defer", API{When: Timer, Callbacks: First, Subject: "no sooner than 1 ms"})
	t.add(lodash, "delay", API{When: Timer, Callbacks: First, Delay: Second})
	t.add(lodash, "debounce", decided(First, "runs after a pause · from a timer, once the debounced function has not been called "+
		"for its wait; with leading, maxWait or flush, also inside a call"))
	t.add(lodash, "throttle", decided(First, "runs at most once in each wait · inside the first call of the throttled function, "+
		"unless leading is false, and from a timer for calls that come too soon"))
	t.add(lodash, "once", decided(First, "runs on demand · inside the first call of the function that this gives, and never again"))
	t.add(lodash, "memoize", decided(First, "runs on demand · inside each call whose first argument, or key, is not cached yet"))
	t.add(lodash, "after before", decided(Second, "runs on demand · inside some calls of the function that this gives, by their count"))
	t.add(lodash, "flow flowRight", decided(Every, "runs on demand · inside a call of the function that this gives"))
	t.add(lodash, "bind partial partialRight curry curryRight negate unary ary spread rest", decided(First, "runs on demand · inside a call of the function that this gives"))
	for name, row := range t.rows[lodash].members {
		t.modules["lodash/"+name], t.modules["lodash."+strings.ToLower(name)] = row, row
	}
	t.modules["lodash-es"], t.modules["underscore"] = t.rows[lodash], t.rows[lodash]
	t.addPackage("lodash/fp", API{})
	t.add("lodash/fp", "map flatMap filter reject forEach each find some every reduce groupBy keyBy sortBy mapValues",
		decided(First, "runs once it has its list · inside this call if that is given too, and otherwise inside the call that gives it"))
	for _, row := range t.rows["lodash/fp"].members {
		row.Traits = OrData
	}
}

func (t *table) addAsync() {
	const queue = "async.Queue#"
	t.addPackage("async", API{})
	finished := decided(Last, "runs when the tasks are done · inside the callback of the last to end, or of the first to fail; "+
		"that is after sync code unless they call back at once")
	finished.Repeats, finished.Traits = false, OrData
	inTurn := decided(0, "runs in its turn · at once while there is room, and otherwise inside the callback of an earlier task")
	with := func(row API, callbacks Args) API {
		row.Callbacks, row.Other = callbacks, &finished
		return row
	}
	atOnce := API{When: Now, Repeats: true, Traits: TakesAsyncList}
	for name := range strings.FieldsSeq("each forEach eachOf forEachOf map mapValues filter reject detect some every concat groupBy times") {
		t.add("async", name, with(atOnce, Second))
		t.add("async", name+"Series", with(inTurn, Second))
		t.add("async", name+"Limit", with(inTurn, Third))
	}
	t.add("async", "sortBy", with(atOnce, Second))
	t.add("async", "reduce reduceRight", with(inTurn, Third))
	t.add("async", "whilst until doWhilst doUntil", with(inTurn, First|Second))
	again := decided(0, "runs now, and again later · at once, and again each time it calls back, for as long as that is called for")
	again.Traits = OrData
	t.add("async", "forever", with(again, First))
	finished.Held = holding(AnyKey, inTurn)
	t.add("async", "series waterfall auto parallelLimit tryEach", finished)
	finished.Held = holding(AnyKey, API{When: Now})
	t.add("async", "parallel race", finished)
	t.add("async", "retry", decided(Every, "runs with the attempts · the task at once and again after each failure, and the last callback once they are over"))
	worker := decided(First, "runs for each task · never inside push: the queue starts a task later, once there is room")
	t.add("async", "queue priorityQueue cargo", worker.giving(queue))
	pushed := decided(Second|Third, "runs after sync code · once the worker has finished this task, which it never starts inside push")
	pushed.Traits = OrData
	t.add(queue, "push unshift", pushed)
	t.add(queue, "drain empty saturated unsaturated error", decided(First, "runs on its event · each time the queue comes to that state"))
	t.add("async", "nextTick", API{When: Tick, Callbacks: First})
	t.rows["async.times"].Traits = 0 // it takes a count
	t.add("async", "setImmediate", API{When: Immediate, Callbacks: First})
	t.add("async", "asyncify ensureAsync memoize reflect timeout", decided(First, "runs on demand · inside a call of the function that this gives"))
}

func (t *table) addRxJS() {
	const observable = "rxjs.Observable#"
	t.addPackage("rxjs", API{})
	t.modules["rxjs/operators"] = t.rows["rxjs"]
	t.add("rxjs", "of from range interval timer fromEvent merge concat combineLatest forkJoin zip race throwError "+
		"scheduled iif Subject BehaviorSubject ReplaySubject AsyncSubject", API{Returns: observable})
	producer := decided(First, "runs on subscribe · inside each call of subscribe, and not at all until then")
	producer.Returns, producer.Returned = observable, new(decided(0, "runs on clean-up · when the subscription ends"))
	t.add("rxjs", "Observable defer", producer)
	t.add(observable, "pipe asObservable", API{Returns: observable})
	t.alias("rxjs", "EMPTY NEVER", observable)
	t.add(observable, "next error complete", API{Role: Emit})
	observer := decided(Every, "runs when the source emits · inside subscribe for a value that is there already, as with of "+
		"or a BehaviorSubject, and otherwise inside whatever emits it")
	observer.Traits = OrData
	observer.Held = holding("next error complete", observer)
	t.add(observable, "subscribe forEach", observer)
	observer.Subject = "runs when the source emits · for each value that reaches this operator, and not at all until something subscribes"
	observer.Held = holding("next error complete", observer)
	t.add("rxjs", "map filter tap switchMap mergeMap concatMap exhaustMap scan reduce takeWhile skipWhile "+
		"distinctUntilChanged distinct first last find findIndex every count groupBy expand mergeScan delayWhen debounce throttle audit catchError", observer)
	t.add("rxjs", "finalize", decided(First, "runs on clean-up · when the subscription completes, fails or is cancelled"))
	t.add("rxjs", "firstValueFrom lastValueFrom", API{Promise: true})
	t.add("rxjs", "asyncScheduler asapScheduler queueScheduler", API{})
	t.add("rxjs.asyncScheduler", "schedule", decided(First, "runs after sync code · timer, no sooner than its delay"))
	t.add("rxjs.asapScheduler", "schedule", decided(First, "runs after sync code · microtask, or a timer where it is given a delay"))
	t.add("rxjs.queueScheduler", "schedule", decided(First, "runs in its turn · at once, unless it has a delay or another of the queue's tasks is running"))
}

func (t *table) addBluebird() {
	const promise = "bluebird#"
	t.addPackage("bluebird", API{When: Now, Callbacks: First, Returns: promise})
	t.alias("bluebird", "Promise", "bluebird")
	t.add("bluebird", "resolve reject all any race props delay", API{Returns: promise})
	t.add("bluebird", "method coroutine", decided(First, "runs on demand · inside each call of the function that this gives"))
	t.add("bluebird", "try attempt fromCallback fromNode", API{When: Now, Callbacks: First, Returns: promise})
	t.add(promise, "delay timeout return", API{Returns: promise})
	// Its reactions are no microtasks: Node runs them all in one immediate.
	reaction := API{When: Task, Callbacks: First | Second, Returns: promise, Traits: OrData}
	reaction.Subject = "from Bluebird's own queue once the promise has settled; in Node that is an immediate, after native promise callbacks"
	for name, role := range map[string]Role{"then": Then, "catch": Catch, "finally": Finally, "tap": Plain, "tapCatch": Plain, "spread": Plain, "asCallback": Plain, "nodeify": Plain} {
		reaction.Role = role
		t.add(promise, name, reaction)
	}
	reaction.Role, reaction.Repeats = Plain, true
	t.add(promise, "map each mapSeries filter reduce", reaction)
	reaction.Callbacks = Second
	t.add("bluebird", "map each mapSeries filter reduce", reaction)
}
