package realm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runswhen/runswhen/analysis/order/interp"
	"github.com/runswhen/runswhen/internal/catalog"
	"github.com/runswhen/runswhen/internal/cost"
	"github.com/runswhen/runswhen/internal/eventloop"
)

// hostValue makes something unknown that comes from the host, and so prints nothing.
func hostValue(name string, tag any) *interp.Unknown {
	unknown := interp.NewUnknown(interp.KindAny)
	unknown.Name, unknown.Tag = name, tag
	return unknown
}

// apiValue gives the value of a host API that is not interpreted. The row may be nil.
func (r *realm) apiValue(name string, api *catalog.API) value {
	if api == nil {
		return hostValue(name, nil)
	}
	if api.When != catalog.IO && !api.Promise && !api.Blocks {
		object := interp.NewUnknown(interp.KindObject)
		object.Name, object.Tag = name, api
		return object
	}
	// These are real functions, so that promisify can see that they have no custom form.
	if r.apis == nil {
		r.apis = map[*catalog.API]value{}
	}
	if r.apis[api] == nil {
		r.m.Shared(func() {
			r.apis[api] = r.m.NewVariadic(api.ShortName(), func(_ *interp.Machine, c interp.Call) value {
				return r.callAPI(api, c)
			})
		})
	}
	return r.apis[api]
}

// Member implements interp.Host.
func (r *realm) Member(object *interp.Unknown, key string) (value, bool) {
	if object.Name == "ArrayBuffer" && key == "isView" && !object.Foreign {
		return r.m.NewFunction(key, isView), true
	}
	api, ok := object.Tag.(*catalog.API)
	if !ok || api.Member(key) == nil {
		return nil, false
	}
	return r.apiValue(api.Member(key).Name, api.Member(key)), true
}

// resultOf gives what a call of an API returns, or its promise's value.
func resultOf(api *catalog.API, call interp.Call) value {
	switch instance := api.Result(); {
	case api.ReturnsReceiver():
		return call.This
	case len(call.Args) == 1 && tagOf(call.Args[0]) == ownPath("file") && api.Has(catalog.KeepsPath):
		return call.Args[0]
	case api.Has(catalog.GivesUniqueText):
		text := interp.NewUnknown(interp.KindString)
		text.Name, text.Unique = api.Name+"()", true
		return text
	case instance == nil:
		return hostValue(api.Name+"()", nil)
	case instance.Name == catalog.StringInstance:
		return interp.NewUnknown(interp.KindString)
	default:
		return hostValue(api.Name+"()", instance)
	}
}

// callAPI does what the catalog says that an API does.
func (r *realm) callAPI(api *catalog.API, call interp.Call) value {
	at := api.Callbacks.Index(len(call.Args))
	hasCallback := at >= 0 && !call.Open && interp.KindsOf(call.Args[at]) == interp.KindFunction
	fd, _ := call.Arg(0).(float64)
	givesText := len(call.Args) == 2 && interp.KindsOf(call.Arg(1)) == interp.KindString
	if api.Has(catalog.WritesNow) && (fd == stdout || fd == stderr) && givesText {
		r.check(engine{r}.Write(int(fd), call.Arg(1)))
		return interp.NewUnknown(interp.KindNumber)
	}
	if api.Has(catalog.SharesOutput) || api.Has(catalog.WritesAnyFile) && (fd == stdout || call.Arg(0) == "/dev/stdout") {
		r.mayPrint(api.Name + " is not followed")
	}
	if (api.When == catalog.IO || api.Settles == catalog.IO || api.Blocks) && api.MayRefuse(call.Args) {
		r.m.Halt(interp.NotModelled)
	}
	switch {
	case (api.When == catalog.IO && hasCallback || api.Settles == catalog.IO) && r.mayEndEarly(api, call):
		if r.handOver(api.Name, &catalog.API{}, call.Args); !api.Promise && r.m.InTry() {
			r.MayFail(api.Name)
		}
		return hostValue(api.Name+"()", nil)
	case api.Role == catalog.Require:
		return r.require(r.here().File, call.Arg(0))
	case api.When == catalog.Request && hasCallback && len(r.Inputs) > 0:
		r.serve(api, call.Args[at])
		return resultOf(api, call)
	case api.When == catalog.IO && hasCallback && !api.Repeats && api.Returns == "":
		r.handOver(api.Name, api, call.Args[:at])
		r.callBackAfterIO(api, call, call.Args[at])
		return nil
	case api.Promise && api.Settles == catalog.IO:
		r.handOver(api.Name, api, call.Args)
		return r.settleAfterIO(api, call)
	}
	if !api.Pure || slices.ContainsFunc(call.Args, engine{r}.IsFunction) {
		r.handOver(api.Name, api, call.Args)
	}
	if api.Blocks {
		taken := cost.UnsizedCall(cost.Nanos(api.Cost).Ms())
		if timeout, ok := call.Arg(3).(float64); ok && api.Has(catalog.Sleeps) && call.Arg(2) == 0.0 && timeout >= 0 {
			r.Assume("Nothing wakes Atomics.wait before its timeout.")
			taken = cost.Sleep(timeout)
		}
		r.block(r.here(), "call", taken)
	}
	if (api.Blocks && !api.Has(catalog.Sleeps) && canFail(api, call) || !api.Blocks && !api.Promise && r.m.InTry()) && r.failsAt(r.here()) {
		r.m.Throw(r.failureOf(api, call))
	}
	if api.Promise {
		return hostValue(api.Name+"()", nil)
	}
	return resultOf(api, call)
}

// mayEndEarly reports whether a call that usually waits for I/O may not. One that is given a signal ends when that aborts.
func (r *realm) mayEndEarly(api *catalog.API, call interp.Call) bool {
	args := slices.Clone(call.Args)
	for i, argument := range args {
		if interp.KindsOf(argument)&^(interp.KindNullish|interp.KindBoolean) == 0 || r.m.IsPlainData(argument) {
			args[i] = nil
		}
	}
	return !call.Open && api.MayEndWithoutIO(args) || slices.ContainsFunc(call.Args, func(argument value) bool {
		options, ok := argument.(*interp.Object)
		return ok && interp.KindsOf(options) == interp.KindPlain && !options.IsTypedArray() && internalOf[*bufferText](options) == nil &&
			r.m.Has(options, "signal") != false
	})
}

func canFail(api *catalog.API, call interp.Call) bool {
	own, _ := tagOf(call.Arg(0)).(ownPath)
	return api.CanFail(map[ownPath]catalog.PathKind{"file": catalog.FilePath, "folder": catalog.FolderPath}[own])
}

// failureOf makes the error of an API. That a file which a program names is missing is too common
// to assume away, so its error is an ordinary one, which may end the program.
func (r *realm) failureOf(api *catalog.API, call interp.Call) value {
	exception := newFailure(api.Name)
	if name, ok := call.Arg(0).(string); ok && r.Function == nil && api.Has(catalog.ReadsPath) {
		exception.Tag = settledValue{}
		r.gap(Gap{
			Site: r.here(), Cause: "unknown file",
			Message: fmt.Sprintf("%s may fail on %q, so both outcomes are followed", api.Name, name),
		})
	}
	return exception
}

func (r *realm) afterIO(api *catalog.API, call interp.Call, done func(outcome value, failed bool)) {
	r.m.Commit()
	site, turns := r.here(), 1+api.ExtraTurns
	if canFail(api, call) {
		turns = 1
	}
	r.loop.Add(eventloop.Work{Kind: eventloop.IO, Label: api.Name, Delay: eventloop.Exactly(1), Turns: turns, Run: func() error {
		return r.try(func() {
			if canFail(api, call) && r.failsAt(site) {
				done(r.failureOf(api, call), true)
				return
			}
			outcome := resultOf(api, call)
			if unknown, ok := outcome.(*interp.Unknown); ok && unknown.Tag == nil {
				unknown.Tag = settledValue{}
			}
			done(outcome, false)
		})
	}})
}

func (r *realm) callBackAfterIO(api *catalog.API, call interp.Call, callback value) {
	r.afterIO(api, call, func(outcome value, failed bool) {
		if failed || api.Has(catalog.ResultFirst) {
			r.m.Call(callback, nil, outcome)
		} else {
			r.m.Call(callback, nil, interp.Null, outcome, hostValue(api.Name+"()", settledValue{}))
		}
	})
}

func (r *realm) settleAfterIO(api *catalog.API, call interp.Call) value {
	promise := r.NewPromise()
	r.afterIO(api, call, func(outcome value, failed bool) {
		if failed {
			r.Reject(promise, outcome)
		} else {
			r.Resolve(promise, outcome)
		}
	})
	return promise
}

// serve passes the requests that were named to a server's handler.
func (r *realm) serve(api *catalog.API, handler value) {
	r.m.Commit()
	r.Assume("The server listens, and gets only the requests that were named.")
	r.loop.OnInput(func(input eventloop.Input) error {
		headers := r.m.NewObject()
		for _, header := range input.Headers {
			r.m.Define(headers, strings.ToLower(header[0]), header[1])
		}
		headers.Missing = func(name string) (value, bool) { return hostValue("the header "+name, nil), true }
		request := r.m.NewObject("method", input.Method, "url", input.Path, "headers", headers)
		request.Missing = func(name string) (value, bool) { return hostValue("request."+name, nil), name != "then" }
		response := hostValue("response", catalog.Lookup(api.Params[len(api.Params)-1]))
		return r.try(func() { r.m.Call(handler, hostValue("server", api.Result()), request, response) })
	})
}
